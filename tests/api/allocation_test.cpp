// Fails each allocation of a whole calculation in turn. A leak checker will find a few bytes here that oneTBB's node
// constructors lose when their own allocations fail.
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "bitdose/bitdose.h"
#include "support/failing_new.hpp"

namespace {

using bitdose::test::allocations_left;

/// Two devices, an audit and several rounds. It allocates nothing itself.
int32_t calculate(bitdose_summary& summary) {
    bitdose_material water;
    bitdose_material_init(&water, sizeof water);
    bitdose_grid grid;
    bitdose_grid_init(&grid, sizeof grid);
    for (int axis = 0; axis < 3; ++axis) {
        grid.voxels[axis] = 2;
        grid.voxel_mm[axis] = 1;
    }
    bitdose_emission emission;
    bitdose_emission_init(&emission, sizeof emission);
    emission.energy_mev = 1;
    bitdose_beam beam;
    bitdose_beam_init(&beam, sizeof beam);
    bitdose_run_options options;
    bitdose_run_options_init(&options, sizeof options);
    options.histories = 1'000'000;
    options.uncertainty_percent = 0.5;
    options.use_every_device = 1;
    options.audit_share = 0.5;
    bitdose_summary_init(&summary, sizeof summary);

    bitdose_engine* engine = nullptr;
    bitdose_job* job = nullptr;
    bitdose_run* run = nullptr;
    bitdose_result* result = nullptr;
    int32_t status = bitdose_engine_create(&engine, nullptr, nullptr);
    if (status == BITDOSE_OK) status = bitdose_job_create(&job, nullptr);
    if (status == BITDOSE_OK) status = bitdose_material_named(&water, "water", nullptr);
    if (status == BITDOSE_OK) status = bitdose_job_add_material(nullptr, job, &water, nullptr);
    if (status == BITDOSE_OK) status = bitdose_job_set_grid(job, &grid, nullptr);
    if (status == BITDOSE_OK) status = bitdose_job_add_beam(job, &emission, &beam, nullptr);
    if (status == BITDOSE_OK) status = bitdose_run_start(&run, engine, job, &options, nullptr);
    if (status == BITDOSE_OK) status = bitdose_run_wait(&result, run, nullptr);
    if (status == BITDOSE_OK) status = bitdose_result_summary(&summary, result, nullptr);
    bitdose_result_free(result);
    bitdose_run_free(run);
    bitdose_job_free(job);
    bitdose_engine_free(engine);
    return status;
}

}  // namespace

// What this gives, the plain delete frees.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(size == 0 ? 1 : size);
}

BOOST_AUTO_TEST_CASE(a_failed_allocation_gives_an_error_or_the_same_dose) {
    bitdose_summary expected;
    BOOST_TEST_REQUIRE(calculate(expected) == BITDOSE_OK);
    int out_of_memory_count = 0;
    for (std::int64_t allowed = 0;; ++allowed) {
        bitdose_summary found;
        allocations_left = allowed;
        const int32_t status = calculate(found);
        if (allocations_left.exchange(-1) >= 0) break;
        if (status == BITDOSE_OK) {
            BOOST_TEST(std::string(found.dose_hash) == std::string(expected.dose_hash));
        } else {
            // A device that runs out of memory is dropped, which leaves the audit without a second one.
            BOOST_TEST((status == BITDOSE_OUT_OF_MEMORY || status == BITDOSE_FAILED), "status " << status);
        }
        out_of_memory_count += status == BITDOSE_OUT_OF_MEMORY ? 1 : 0;
    }
    BOOST_TEST(out_of_memory_count > 100);
}
