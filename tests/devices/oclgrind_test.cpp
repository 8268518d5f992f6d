// CTest runs this suite under Oclgrind, which writes each race and bad access to std::cerr.
#include <boost/test/unit_test.hpp>
#include <iostream>

#include "clinic/scratch.hpp"
#include "devices/known_answer.hpp"
#include "devices/opencl/bindings.hpp"
#include "devices/opencl/opencl_device.hpp"
#include "reproducibility/calculation.hpp"

using namespace bitdose;
using namespace bitdose::test;

namespace {

struct Complaints {
    std::ostringstream text;
    std::streambuf* usual = std::cerr.rdbuf(text.rdbuf());
    ~Complaints() { std::cerr.rdbuf(usual); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(oclgrind, Complaints, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(complains_of_a_faulty_kernel) {
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::Program program(
        context, "__kernel void faulty(__global int* a) { a[0] = a[get_global_id(0)] + get_global_id(0); }", true);
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, sizeof(cl_int));
    const cl::CommandQueue queue(context);
    cl::Kernel kernel(program, "faulty");
    kernel.setArg(0, buffer);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 2, 2);
    queue.finish();
    CHECK_CONTAINS(text.str(), "data race");
    CHECK_CONTAINS(text.str(), "Invalid read");
}

BOOST_AUTO_TEST_CASE(finds_nothing_in_the_known_answer_jobs) {
    const devices::opencl::FoundDevice found = devices::opencl::find_devices().at(0);
    CHECK_CONTAINS(found.name, "Oclgrind");
    const auto device = found.open({.cache_folder = "", .work_group = 24, .allows_wide_atomics = false});
    BOOST_TEST(devices::check_known_answers(*device) == "");
    BOOST_TEST(text.str() == "");
}

BOOST_AUTO_TEST_CASE(finds_nothing_in_sub_volumes) {
    const auto job = job_from_text(R"({"histories": 67, "magnetic_field_t": [0, 1, 0],
        "phantom": {"voxels": [61, 67, 71], "voxel_mm": 0.7, "corner_mm": [-20, -20, 0], "material": "cortical_bone"},
        "sources": [{"particle": "positron", "energy_mev": 9, "field_mm": [9, 9]},
                    {"particle": "photon", "energy_mev": 0.1, "point_mm": [0, 0, 25], "weight": 4}]})");
    const auto engine =
        open_engine({.devices = "oclgrind", .work_group = 5, .device_memory_mib = 2, .cache_folder = ""});
    BOOST_TEST(compute(engine, job).bits == compute(open_engine({}), job).bits);
    BOOST_TEST(text.str() == "");
}

BOOST_AUTO_TEST_SUITE_END()
