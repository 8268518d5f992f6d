#include "clinic/calculate/calculation.hpp"

#include <algorithm>
#include <map>

#include "clinic/calculate/channels.hpp"
#include "clinic/calculate/delivery.hpp"
#include "clinic/calculate/sources.hpp"
#include "clinic/domain/logs/given_pieces.hpp"
#include "clinic/domain/plan/plan_checks.hpp"

namespace bitdose::clinic {
namespace {

std::vector<float> values_of(decltype(bitdose_result_dose) read, const bitdose_result* result, std::size_t count) {
    std::vector<float> values(count);
    call_engine(read, values.data(), values.size(), result);
    return values;
}

void add_beams(bitdose_job* job, const Treatment& treatment, std::span<const DeliveredBeam> beams) {
    std::map<const Machine*, Machine> machines;  // only looked up, so its order decides nothing
    for (const DeliveredBeam& beam : beams) {
        const auto [place, is_new] = machines.try_emplace(beam.machine.get());
        Machine& machine = place->second;
        if (is_new) machine = with_needed_jaws(*beam.machine, treatment);
        within(treatment.plan_name + ": " + title_of(treatment.planned(beam)), [&] {
            beam.logged ? add_delivery(job, machine, beam.model, beam.logged->computed, &beam.logged->twin)
                        : add_delivery(job, machine, beam.model, beam.delivery);
        });
    }
}

void set_window(bitdose_job* job, const CaseVoxels& voxels) {
    std::array<std::uint64_t, 3> first{};
    std::array<std::uint64_t, 3> count{};
    for (std::size_t i = 0; i < 3; ++i) {
        first[i] = voxels.first_scored[i];
        count[i] = voxels.scored->geometry[i].count();
    }
    call_engine(bitdose_job_set_window, job, first.data(), count.data());
}

}  // namespace

Calculation::Calculation(Case given, CaseVoxels voxels)
    : subject_(std::move(given)), voxels_(std::move(voxels)), jobs_(1) {
    bitdose_job* const job = jobs_.front().job.get();
    call_engine(bitdose_job_set_physics, job, &subject_.settings.physics);
    const std::optional<Treatment>& treatment = subject_.treatment;
    const auto beams = treatment ? beams_to_deliver(*treatment, subject_.channels) : std::vector<DeliveredBeam>();
    // The engine checks the beams here, so this comes before the voxels even where those then call for several jobs.
    if (treatment) add_beams(job, *treatment, beams);
    for (const Source& source : subject_.sources) add_source(job, source, subject_.remarks);
    if (!voxels_.transported) voxels_ = build_voxels(subject_);
    if (treatment && !voxels_.of_beams.empty()) {
        jobs_ = jobs_of_beams(*treatment, beams);
    } else {
        add_voxels(job, *voxels_.transported);
    }
    scoring_ = scoring_grid_of(subject_.channels.value_or(Channels{}), subject_.patient);
    for (const JobTerm& term : jobs_) {
        if (subject_.channels) set_channels(term.job.get(), subject_, *subject_.channels, scoring_);
    }
}

void Calculation::add_voxels(bitdose_job* job, const Phantom& phantom) const {
    const KeyNames names{"phantom",
                         {{"x_edges_mm", "edges_mm.x"},
                          {"y_edges_mm", "edges_mm.y"},
                          {"z_edges_mm", "edges_mm.z"},
                          {"densities_g_cm3", "density_g_cm3"}}};
    names.blame([&] { add_phantom(job, phantom); });
    if (voxels_.scored != voxels_.transported) set_window(job, voxels_);
}

void Calculation::change_settings(const Settings& settings) {
    for (const JobTerm& term : jobs_) call_engine(bitdose_job_set_physics, term.job.get(), &settings.physics);
    subject_.settings = settings;
}

void Calculation::change_channels(const std::optional<Channels>& channels) {
    const std::optional<Treatment>& treatment = subject_.treatment;
    const bool has_other_beams = treatment && beams_to_deliver(*treatment, channels).size() !=
                                                  beams_to_deliver(*treatment, subject_.channels).size();
    if (!channels || has_other_beams) {  // the engine takes neither channels nor beams out of a job
        Case changed = subject_;
        changed.channels = channels;
        *this = Calculation(std::move(changed), voxels_);
        return;
    }
    ScoringGrid scoring = scoring_grid_of(*channels, subject_.patient);
    for (const JobTerm& term : jobs_) set_channels(term.job.get(), subject_, *channels, scoring);
    subject_.channels = channels;
    scoring_ = std::move(scoring);
}

std::string Calculation::job_hash() const {
    constexpr std::size_t half = 16;
    std::array<std::uint64_t, 2> sums{};  // as bitdose_result_add gives them
    for (const JobTerm& term : jobs_) {
        std::array<char, 2 * half + 1> digits{};
        call_engine(bitdose_job_hash, digits.data(), digits.size(), term.job.get());
        for (std::size_t i = 0; i < 2; ++i) sums[i] += std::stoull(std::string(&digits[i * half], half), nullptr, 16);
    }
    return fmt::format("{:016x}{:016x}", sums[0], sums[1]);
}

bitdose_physics Calculation::resolved_physics() const {
    auto physics = initial(bitdose_physics_init);
    call_engine(bitdose_job_resolved_physics, &physics, jobs_.front().job.get());
    return physics;
}

bitdose_run_options Calculation::run_options(bitdose_run_options options) const {
    options.histories = subject_.settings.most_histories();
    options.seed = subject_.settings.seed;
    options.uncertainty_percent = subject_.settings.uncertainty_percent;
    return options;
}

std::vector<JobTerm> Calculation::jobs_of_beams(const Treatment& treatment,
                                                std::span<const DeliveredBeam> beams) const {
    std::vector<JobTerm> terms;
    while (!beams.empty()) {
        const Phantom& phantom = phantom_of(beams.front());
        const auto meets_another = [&](const DeliveredBeam& beam) { return &phantom_of(beam) != &phantom; };
        JobTerm& term = terms.emplace_back();
        term.beam_count = static_cast<std::uint64_t>(std::ranges::find_if(beams, meets_another) - beams.begin());
        call_engine(bitdose_job_set_physics, term.job.get(), &subject_.settings.physics);
        add_beams(term.job.get(), treatment, beams.first(term.beam_count));
        add_voxels(term.job.get(), phantom);
        beams = beams.subspan(term.beam_count);
    }
    return terms;
}

DoseGrid Calculation::channel_of(const bitdose_result* result, std::size_t channel) const {
    const std::vector<float> zeros(voxel_count(scoring_.geometry));
    DoseGrid dose{.geometry = scoring_.geometry, .values = zeros, .sigmas = zeros, .unit = subject_.dose_unit()};
    call_engine(bitdose_result_channel, dose.values.data(), dose.sigmas.data(), zeros.size(), result, channel);
    return dose;
}

DoseGrid Calculation::dose_of(const bitdose_result* result) const {
    const Geometry& geometry = subject_.patient.geometry;
    return {.geometry = geometry,
            .values = values_of(bitdose_result_dose, result, voxel_count(geometry)),
            .sigmas = values_of(bitdose_result_sigma, result, voxel_count(geometry)),
            .unit = subject_.dose_unit()};
}

}  // namespace bitdose::clinic
