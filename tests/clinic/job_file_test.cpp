#include <boost/test/unit_test.hpp>
#include <functional>
#include <vector>

#include "clinic/read_job.hpp"

using namespace bitdose::test;

extern "C" int32_t read_without_path_from_c(bitdose_error* error);

namespace {

const std::string beam = R"({"particle": "electron", "energy_mev": 6, "field_mm": [10, 20]})";
const std::string plain_job = R"({"histories": 100, "phantom": {"voxels": [4, 1, 1], "voxel_mm": [2, 3, 4],
    "corner_mm": [-4, 0, 0], "material": "water", "boxes": []}, "source": )" +
                              beam + "}";

std::string with_source(const std::string& keys) {
    return replaced(plain_job, beam, R"({"particle": "electron", "energy_mev": 6, )" + keys + "}");
}

std::string with_boxes(const std::string& boxes) { return replaced(plain_job, "[]", "[" + boxes + "]"); }

std::string with_keys(const std::string& keys) { return replaced(plain_job, "{", "{" + keys + ", "); }

template <class Struct>
Struct initial(void (*init)(Struct*, std::uint64_t)) {
    Struct value;
    init(&value, sizeof value);
    return value;
}

/// The same phantom as the job's, with the sources that `add` gives it through the engine's interface.
void check_same_as(const ReadJob& read, const std::function<void(bitdose_job*, bitdose_emission&)>& add) {
    bitdose_job* job = nullptr;
    bitdose_job_create(&job, nullptr);
    const bitdose_material material = read.material_of(0);
    const bitdose_grid grid = read.grid();
    bitdose_job_add_material(nullptr, job, &material, nullptr);
    bitdose_job_set_grid(job, &grid, nullptr);
    auto emission = initial(bitdose_emission_init);
    emission.particle = BITDOSE_ELECTRON;
    emission.energy_mev = 6;
    add(job, emission);
    BOOST_TEST(read.hash() == ReadJob::hash_of(job));
    bitdose_job_free(job);
}

void check_beam(const Scratch& scratch, const std::string& keys, const std::function<void(bitdose_beam&)>& place) {
    BOOST_TEST_CONTEXT(keys)
    check_same_as({scratch, with_source(R"("field_mm": [10, 20], )" + keys)}, [&](bitdose_job* job, auto& emission) {
        auto expected = initial(bitdose_beam_init);
        expected.field_mm[0] = 10;
        expected.field_mm[1] = 20;
        place(expected);
        bitdose_job_add_beam(job, &emission, &expected, nullptr);
    });
}

void set(double (&vector)[3], const Point& value) { std::copy(value.begin(), value.end(), vector); }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(job_file, Scratch)

BOOST_AUTO_TEST_CASE(a_wrong_job_is_refused_by_file_and_full_key) {
    const std::string box = R"({"min_mm": [0, 0, 0], "max_mm": [1, 1, 1], )";
    const std::vector<std::pair<std::string, std::string>> cases{
        {replaced(plain_job, "histories", "histries"), R"(histries: unknown key; did you mean "histories"?)"},
        {replaced(plain_job, "energy_mev", "Energy"), R"(source.Energy: unknown key; did you mean "energy_mev"?)"},
        {with_keys(R"("histories": 5)"), "histories: the key is repeated"},
        {with_boxes(box + R"("material": "air"}, )" + box + R"("max_mm": 1})"), "phantom.boxes[1].max_mm: the key is"},
        {with_boxes(box + R"("material": "watr"})"), R"(phantom.boxes[0].material: "watr" is unknown; did you mean)"},
        {with_boxes(box + R"("density_g_cm3": 1000})"), "phantom.boxes[0].density_g_cm3"},
        {with_boxes(replaced(box, "1, 1]", "-1, 1]") + R"("material": "air"})"), "phantom.boxes[0].max_mm: must be"},
        {replaced(plain_job, ": 6", ": 500"), "source.energy_mev: 500"},
        {replaced(plain_job, ": 6", ": \"6\""), "source.energy_mev: expected a number"},
        {replaced(plain_job, "electron", "proton"), "source.particle"},
        {replaced(plain_job, "[4, 1, 1]", "[4000, 4000, 4000]"), "phantom.voxels: 64000000000 voxels"},
        {replaced(plain_job, "[4, 1, 1]", "[4, 1e15, 1]"), "phantom.voxels[1]"},
        {replaced(plain_job, "[4, 1, 1]", "[4, 1]"), "phantom.voxels: expected a list of 3"},
        {replaced(plain_job, "[2, 3, 4]", "[2, 0, 4]"), "phantom.voxel_mm[1]"},
        {replaced(plain_job, "[2, 3, 4]", "[2, 3, 1e9]"), "phantom.voxel_mm[2]"},
        {replaced(plain_job, "100", "1.5"), "histories: expected a whole number"},
        {replaced(plain_job, "100", "1e999"), "near histories: not valid JSON"},
        {with_keys(R"("seed": -1)"), "seed: expected a whole number"},
        {with_keys(R"("version": 2)"), "version: 2 needs a later release"},
        {with_keys(R"("magnetic_field_t": [0, 9, 0])"), "magnetic_field_t"},
        {with_keys(R"("dose_to": "air")"), "dose_to"},
        {with_keys(R"("sources": [])"), R"(source: does not go with "sources")"},
        {with_keys(R"("materials": {"m": {"density_g_cm3": 1, "mass_fractions": {"Xx": 1}}})"),
         "materials.m.mass_fractions.Xx"},
        {with_keys(R"("materials": {"m": {"density_g_cm3": 1, "mass_fractions": {"H": 0.5}}})"),
         "materials.m.mass_fractions:"},
        {with_keys("\"description\": " + std::string(100000, '[')), "description[0]"},
        {with_source(R"("field_mm": [1, 1], "gantry_deg": 90)"), R"(source.gantry_deg: needs "isocentre_mm")"},
        {with_source(R"("field_mm": [1, 1], "direction": [1, 0, 0])"), "source.direction: lies in the plane"},
        {with_source(R"("field_mm": [1, 1], "ssd_mm": 1e9)"), "source.ssd_mm"},
        {with_source(R"("field_mm": [1, 1], "point_mm": [0, 0, 0])"), "source.field_mm: does not go with"},
        {replaced(plain_job, R"("energy_mev": 6)", R"("spectrum": {"edges_mev": [2, 1], "weights": [1]})"),
         "source.spectrum.edges_mev[1]"},
        {plain_job.substr(0, 40), "near phantom"},
        {"", "not valid JSON"},
        {"[]", "expected an object"},
    };
    for (const auto& [text, message] : cases) CHECK_CONTAINS(ReadJob(*this, text).refusal(), "job.json: " + message);
}

BOOST_AUTO_TEST_CASE(a_job_as_people_save_it_is_the_same_job) {
    const std::string hash = ReadJob(*this, plain_job).hash();
    for (const std::string& text : {"\ufeff" + plain_job, replaced(plain_job, "\n", "\r\n"), "// Mine\n" + plain_job,
                                    replaced(plain_job, "water", "Water"), replaced(plain_job, "[4,", "[4.0e0,")}) {
        BOOST_TEST(ReadJob(*this, text).hash() == hash);
    }
}

BOOST_AUTO_TEST_CASE(the_jobs_of_the_project_are_read) {
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(BITDOSE_SOURCE_FOLDER "/cases")) {
        if (entry.path().filename() != "job.json") continue;
        BOOST_TEST(ReadJob(*this, read(entry.path().string())).notes() == "");
        ++count;
    }
    BOOST_TEST(count >= 20);
}

BOOST_AUTO_TEST_CASE(the_jobs_of_the_manual_are_read) {
    const std::string fence = "```json\n";
    const std::string generic_note =
        "\"varian-millennium\" is a generic model: its beams and their calibration are typical ones\n";
    const std::string manual = read(BITDOSE_SOURCE_FOLDER "/docs/programmer/jobs.md");
    int count = 0;
    for (std::size_t at = manual.find(fence); at != std::string::npos; at = manual.find(fence, at), ++count) {
        at += fence.size();
        const std::string job = manual.substr(at, manual.find("```", at) - at);
        const bool is_generic = job.find("varian-millennium") != std::string::npos;
        BOOST_TEST(ReadJob(*this, job).notes() == (is_generic ? generic_note : ""));
    }
    BOOST_TEST(count >= 3);
}

BOOST_AUTO_TEST_CASE(a_job_may_define_materials_and_uneven_voxels) {
    const ReadJob job(*this, R"({"materials": {"mix": {"density_g_cm3": 3, "mean_excitation_ev": 500,
        "mass_fractions": {"U": 0.5, "H": 0.25, "W": 0.25}}},
        "phantom": {"edges_mm": {"x": [0, 1, 5], "y": [0, 2], "z": [-1, 3]}, "material": "mix"}, "source": )" +
                                 beam + "}");
    const bitdose_material mix = job.material_of(1);
    BOOST_TEST(std::vector(mix.atomic_numbers, mix.atomic_numbers + 3) == (std::vector{1, 74, 92}));
    BOOST_TEST(mix.mass_fractions[2] == 0.5);
    BOOST_TEST(mix.mean_excitation_ev == 500);
    BOOST_TEST(job.grid().densities_g_cm3[1] == 3);
    BOOST_TEST(job.grid().x_edges_mm[2] == 5);
}

BOOST_AUTO_TEST_CASE(beams_are_placed_in_three_ways) {
    check_beam(*this, R"("ssd_mm": 900, "spot_sigma_mm": [1, 2])", [](bitdose_beam& b) {
        b.source_distance_mm = 900;
        b.spot_sigma_mm[0] = 1;
        b.spot_sigma_mm[1] = 2;
    });
    check_beam(*this, R"("direction": [1, 0, 2])", [](bitdose_beam& b) { set(b.direction, {1, 0, 2}); });
    check_beam(*this, R"("centre_mm": [1, 2, 3], "direction": [5, 0, 0])", [](bitdose_beam& b) {
        set(b.centre_mm, {1, 2, 3});
        set(b.x_axis, {0, 1, 0});
        set(b.y_axis, {0, 0, 1});
    });
    const std::string angles = R"("isocentre_mm": [1, 2, 3], "gantry_deg": 30, "collimator_deg": 20, "couch_deg": 10)";
    check_beam(*this, angles + R"(, "sad_mm": 800, "patient_position": "FFP")", [](bitdose_beam& b) {
        set(b.centre_mm, {1, 2, 3});
        b.source_distance_mm = 800;
        bitdose_beam_aim(&b, "FFP", 30, 20, 10, nullptr);
    });
}

BOOST_AUTO_TEST_CASE(several_sources_keep_their_shapes_and_weights) {
    const ReadJob job(*this, replaced(plain_job, "\"source\": " + beam, R"("sources": [
        {"particle": "electron", "energy_mev": 6, "energy_sigma_mev": 0.5, "weight": 3, "point_mm": [1, 1, 1]},
        {"particle": "photon", "energy_mev": 6, "volume": {"min_mm": [-4, 0, 0], "max_mm": [4, 3, 4], "by_mass": true}},
        {"weight": 2, "original_histories": 7, "particles": [
            {"particle": "positron", "energy_mev": 2, "position_mm": [1, 2, 3], "direction": [0, 1, 0], "weight": 4}]}])"));
    check_same_as(job, [](bitdose_job* expected, bitdose_emission& emission) {
        auto spread = emission;
        spread.energy_sigma_mev = 0.5;
        spread.weight = 3;
        auto volume = initial(bitdose_volume_init);
        set(volume.min_mm, {1, 1, 1});
        set(volume.max_mm, {1, 1, 1});
        bitdose_job_add_volume(expected, &spread, &volume, nullptr);

        emission.particle = BITDOSE_PHOTON;
        set(volume.min_mm, {-4, 0, 0});
        set(volume.max_mm, {4, 3, 4});
        volume.by_mass = 1;
        bitdose_job_add_volume(expected, &emission, &volume, nullptr);

        const std::int32_t positron = BITDOSE_POSITRON;
        const std::array<float, 8> values{2, 1, 2, 3, 0, 1, 0, 4};
        const bitdose_particles list{sizeof list, 2, 1, 7, &positron, &values[0], &values[1], &values[4], &values[7]};
        bitdose_job_add_particles(expected, &list, nullptr);
    });
}

BOOST_AUTO_TEST_CASE(settings_reach_the_engine_and_may_be_replaced) {
    const ReadJob job(*this, with_keys(R"("magnetic_field_t": [0, 1.5, 0], "dose_to": "water", "step_scale": 0.5,
        "electron_cutoff_mev": 0.02, "photon_cutoff_mev": 0.03, "seed": 18446744073709551615)"));
    BOOST_TEST(bitdose_job_file_set(job.file(), "variance_reduction", "off", nullptr) == BITDOSE_OK);
    BOOST_TEST(bitdose_job_file_set(job.file(), "histories", "1e7", nullptr) == BITDOSE_OK);
    BOOST_TEST(bitdose_job_file_set(job.file(), "step_scale", "99", nullptr) == BITDOSE_BAD_INPUT);
    BOOST_TEST(bitdose_job_file_set(job.file(), "phantom", "{}", nullptr) == BITDOSE_BAD_INPUT);

    auto physics = initial(bitdose_physics_init);
    bitdose_job_resolved_physics(&physics, bitdose_job_file_job(job.file()), nullptr);
    BOOST_TEST(physics.magnetic_field_t[1] == 1.5);
    BOOST_TEST(physics.dose_to == BITDOSE_DOSE_TO_WATER);
    BOOST_TEST(physics.step_scale == 0.5);
    BOOST_TEST(physics.electron_cutoff_mev == 0.02);
    BOOST_TEST(physics.photon_cutoff_mev == 0.03);
    BOOST_TEST(physics.variance_reduction == 0);

    auto options = initial(bitdose_run_options_init);
    bitdose_job_file_run_options(&options, job.file(), nullptr);
    BOOST_TEST(options.histories == 10000000U);
    BOOST_TEST(options.seed == UINT64_MAX);
}

BOOST_AUTO_TEST_CASE(null_pointers_and_short_structs_give_a_status) {
    bitdose_error error{};
    BOOST_TEST(read_without_path_from_c(&error) == BITDOSE_BAD_INPUT);
    CHECK_CONTAINS(error.message, "path");
    const ReadJob job(*this, plain_job);
    auto options = initial(bitdose_run_options_init);
    options.size = 8;
    BOOST_TEST(bitdose_job_file_run_options(&options, job.file(), nullptr) == BITDOSE_BAD_INPUT);
    BOOST_TEST(bitdose_job_file_read(nullptr, "job.json", nullptr) == BITDOSE_BAD_INPUT);
    BOOST_TEST(bitdose_job_file_grid(nullptr, job.file(), nullptr) == BITDOSE_BAD_INPUT);
    BOOST_TEST(bitdose_dose_write(path("dose.mha").c_str(), job.file(), nullptr, nullptr) == BITDOSE_BAD_INPUT);
    BOOST_TEST(bitdose_record_check(nullptr, nullptr, nullptr) == BITDOSE_BAD_INPUT);
    BOOST_TEST(bitdose_checkpoint_file_remove(nullptr, nullptr) == BITDOSE_BAD_INPUT);
}

BOOST_AUTO_TEST_SUITE_END()
