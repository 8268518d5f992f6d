// The engine's streams of particles, in pages small enough that a short stream has many.
#include <atomic>
#include <bit>
#include <numeric>
#include <thread>

#include "converting.hpp"

namespace bitdose::test {
namespace {

constexpr std::size_t stream_columns = 8;
constexpr std::uint64_t small_page = 1024;

/// Slow electrons that stop where they start, in one of the voxels in a row. The stream is sorted by voxel, and later
/// voxels get heavier particles.
struct MadeUpStream {
    std::uint64_t count = 8 * small_page - 8 * 3;
    float energy_mev = 0.05F;
    std::atomic<std::uint64_t> particles_read = 0;
    std::atomic<std::uint64_t> wait_from = UINT64_MAX;  ///< a read waits while so many particles have been read
    std::atomic<int> releases = 0;

    static std::int32_t read(std::uint64_t first, std::uint64_t count, std::int32_t* particles, float* energies_mev,
                             float* positions_mm, float* directions, float* weights, void* payload,
                             bitdose_error* /*error*/) {
        auto& stream = *static_cast<MadeUpStream*>(payload);
        while (stream.particles_read >= stream.wait_from) std::this_thread::yield();
        for (std::uint64_t i = 0; i < count; ++i) {
            const std::uint64_t column = (first + i) * stream_columns / stream.count;
            particles[i] = BITDOSE_ELECTRON;
            energies_mev[i] = stream.energy_mev;
            positions_mm[3 * i] = 10 * static_cast<float>(column);
            directions[3 * i + 2] = 1;
            weights[i] = static_cast<float>(column + 1) * ((first + i) % 8 == 0 ? 9 : 1);
        }
        stream.particles_read += count;
        return BITDOSE_OK;
    }

    bitdose_stream view() {
        bitdose_stream stream;
        bitdose_stream_init(&stream, sizeof stream);
        stream.count = count;
        stream.original_histories = static_cast<double>(count) / 2;
        stream.page_particles = small_page;
        stream.read = read;
        stream.release = [](void* payload) { ++static_cast<MadeUpStream*>(payload)->releases; };
        stream.payload = this;
        return stream;
    }

    /// For each original history, summed particle by particle.
    [[nodiscard]] std::array<double, stream_columns> expected_mev() const {
        std::array<double, stream_columns> sums{};
        for (std::uint64_t i = 0; i < count; ++i) {
            const std::uint64_t column = i * stream_columns / count;
            sums[column] +=
                static_cast<double>(column + 1) * (i % 8 == 0 ? 9 : 1) * energy_mev * 2 / static_cast<double>(count);
        }
        return sums;
    }
};

struct Streaming {
    MadeUpStream stream;
    Owned<bitdose_job> job = job_of({&stream});
    Owned<bitdose_engine> engine = engine_of("cpu");
    bitdose_run_options options = {};

    Streaming() { bitdose_run_options_init(&options, sizeof options); }

    static Owned<bitdose_job> job_of(const std::vector<MadeUpStream*>& streams) {
        bitdose_job* job = nullptr;
        call(bitdose_job_create, &job);
        Owned<bitdose_job> owned(job, bitdose_job_free);
        bitdose_material water;
        bitdose_material_init(&water, sizeof water);
        call(bitdose_material_named, &water, "water");
        call(bitdose_job_add_material, nullptr, job, &water);
        const bitdose_grid grid{sizeof grid, {stream_columns, 1, 1}, {-5, -5, -5}, {10, 10, 10}, {}, {}, {}, {}, {}};
        call(bitdose_job_set_grid, job, &grid);
        for (MadeUpStream* stream : streams) {
            const bitdose_stream view = stream->view();
            call(bitdose_job_add_stream, job, &view);
        }
        return owned;
    }

    static Owned<bitdose_engine> engine_of(const char* devices, const char* cpu_target = nullptr) {
        bitdose_engine_options choice;
        bitdose_engine_options_init(&choice, sizeof choice);
        choice.devices = devices;
        choice.cpu_target = cpu_target;
        bitdose_engine* engine = nullptr;
        call(bitdose_engine_create, &engine, &choice);
        return {engine, bitdose_engine_free};
    }

    [[nodiscard]] Owned<bitdose_run> start() const {
        bitdose_run* run = nullptr;
        call(bitdose_run_start, &run, engine.get(), job.get(), &options);
        return {run, bitdose_run_free};
    }

    [[nodiscard]] Owned<bitdose_result> compute() const {
        bitdose_result* result = nullptr;
        call(bitdose_run_wait, &result, start().get());
        return {result, bitdose_result_free};
    }

    static bitdose_summary summary_of(const Owned<bitdose_result>& result) {
        bitdose_summary summary;
        bitdose_summary_init(&summary, sizeof summary);
        call(bitdose_result_summary, &summary, result.get());
        return summary;
    }

    /// Of the dose and its uncertainty.
    static std::string bits_of(const Owned<bitdose_result>& result) {
        std::array<float, stream_columns> sigmas{};
        call(bitdose_result_sigma, sigmas.data(), sigmas.size(), result.get());
        std::string bits = summary_of(result).dose_hash;
        for (const float sigma : sigmas) bits += ' ' + std::to_string(std::bit_cast<std::uint32_t>(sigma));
        return bits;
    }

    /// Each voxel weighs a gram.
    [[nodiscard]] std::array<double, stream_columns> deposited_mev() const {
        std::array<float, stream_columns> dose_gy{};
        call(bitdose_result_dose, dose_gy.data(), dose_gy.size(), compute().get());
        std::array<double, stream_columns> mev{};
        std::ranges::transform(dose_gy, mev.begin(), [](float gy) { return gy / 1.602176634e-10; });
        return mev;
    }
};

BOOST_FIXTURE_TEST_SUITE(streams, Streaming)

BOOST_AUTO_TEST_CASE(with_histories_enough_every_particle_counts_equally) {
    options.histories = 32 * stream.count;
    const auto expected_mev = stream.expected_mev();
    const auto found_mev = deposited_mev();
    for (std::size_t i = 0; i < stream_columns; ++i) CHECK_RATIO(found_mev[i], expected_mev[i], 1e-3);
    CHECK_RATIO(emitted_mev(summary_of(compute())), std::accumulate(expected_mev.begin(), expected_mev.end(), 0.0),
                1e-6);
}

// One page of the eight has all the heavy particles.
BOOST_AUTO_TEST_CASE(a_run_that_reads_one_page_is_unbiased_over_seeds) {
    constexpr int seeds = 400;
    options.histories = 32;
    double sum_mev = 0;
    for (options.seed = 1; options.seed <= seeds; ++options.seed) {
        const std::uint64_t before = stream.particles_read;
        sum_mev += emitted_mev(summary_of(compute()));
        BOOST_TEST(stream.particles_read - before <= small_page);
    }
    const auto expected_mev = stream.expected_mev();
    // A run gives a half or 4.5 times the mean, with a spread of 1.32; so 0.2 is three sigma.
    CHECK_RATIO(sum_mev / seeds, std::accumulate(expected_mev.begin(), expected_mev.end(), 0.0), 0.2);
}

BOOST_AUTO_TEST_CASE(streams_of_unlike_sizes_share_the_pages) {
    MadeUpStream tiny{.count = 3, .energy_mev = 0.1F};
    job = job_of({&tiny, &stream});
    options.histories = 64 * stream.count;
    const auto found_mev = deposited_mev();
    for (std::size_t i = 0; i < stream_columns; ++i) {
        CHECK_RATIO(found_mev[i], (stream.expected_mev()[i] + tiny.expected_mev()[i]) / 2, 3e-3);
    }
    job.reset();
    engine.reset();
}

BOOST_AUTO_TEST_CASE(the_bits_are_the_same_on_any_devices) {
    stream.energy_mev = 1;
    job = job_of({&stream});
    options.histories = 3001;
    const std::string bits = bits_of(compute());
    engine = engine_of("cpu", "scalar");
    BOOST_TEST(bits_of(compute()) == bits);
    engine = engine_of("cpu,opencl");
    options.use_every_device = 1;
    options.audit_share = 1;
    BOOST_TEST(bits_of(compute()) == bits);
}

BOOST_AUTO_TEST_CASE(parts_merge_to_the_same_bits) {
    options.histories = 3001;
    const std::string bits = bits_of(compute());
    bitdose_merge* merge = nullptr;
    call(bitdose_merge_create, &merge, job.get());
    const Owned<bitdose_merge> owned(merge, bitdose_merge_free);
    options.part_count = 3;
    for (const std::uint32_t part : {3, 1, 2}) {
        options.part = part;
        std::vector<std::uint8_t> bytes(1U << 16U);
        std::uint64_t size = 0;
        call(bitdose_result_save_part, bytes.data(), bytes.size(), &size, compute().get());
        call(bitdose_merge_add, merge, bytes.data(), size);
    }
    bitdose_result* result = nullptr;
    call(bitdose_merge_finish, &result, merge);
    BOOST_TEST(bits_of({result, bitdose_result_free}) == bits);
}

BOOST_AUTO_TEST_CASE(a_run_with_a_target_resumes_to_the_same_bits) {
    options.histories = 600'000;
    options.uncertainty_percent = 0.001;
    const std::string bits = bits_of(compute());

    std::vector<std::uint8_t> state;
    options.checkpoint_payload = &state;
    options.checkpoint = [](const std::uint8_t* bytes, std::uint64_t size, void* payload) {
        static_cast<std::vector<std::uint8_t>*>(payload)->assign(bytes, bytes + size);
        return 0;
    };
    stream.wait_from = stream.particles_read + stream.count + 4 * small_page;  // in the second stage
    const auto run = start();
    while (stream.particles_read < stream.wait_from) std::this_thread::yield();
    bitdose_run_cancel(run.get());
    stream.wait_from = UINT64_MAX;
    BOOST_REQUIRE(bitdose_run_wait(nullptr, run.get(), nullptr) == BITDOSE_CANCELLED);

    options.checkpoint = nullptr;
    options.resume_bytes = state.data();
    options.resume_byte_count = state.size();
    BOOST_TEST(!state.empty());
    BOOST_TEST(bits_of(compute()) == bits);
}

BOOST_AUTO_TEST_CASE(a_stream_that_changes_fails_the_run) {
    options.histories = 1000;
    stream.energy_mev = 0.06F;
    bitdose_error error{};
    BOOST_TEST(bitdose_run_wait(nullptr, start().get(), &error) == BITDOSE_FAILED);
    CHECK_CONTAINS(error.message, "have changed");
}

BOOST_AUTO_TEST_CASE(it_is_released_once_and_only_if_it_was_taken) {
    options.histories = 10;
    BOOST_TEST(summary_of(compute()).histories == 10U);
    MadeUpStream too_fast{.energy_mev = 51};
    const bitdose_stream view = too_fast.view();
    bitdose_error error{};
    BOOST_TEST(bitdose_job_add_stream(job.get(), &view, &error) == BITDOSE_BAD_INPUT);
    CHECK_CONTAINS(error.message, "energies_mev[0]: 51 is outside");
    BOOST_TEST(stream.releases == 0);
    job.reset();
    engine.reset();
    BOOST_TEST(stream.releases == 1);
    BOOST_TEST(too_fast.releases == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace bitdose::test
