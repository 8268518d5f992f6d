// A case, with the engine's jobs that compute its dose.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clinic/calculate/runner.hpp"
#include "clinic/domain/case_voxels.hpp"
#include "clinic/domain/scoring_grid.hpp"

namespace bitdose::clinic {

class Calculation {
public:
    /// `voxels`, if given, are those that an earlier calculation built of the same patient.
    explicit Calculation(Case given, CaseVoxels voxels = {});

    /// These change nothing if they refuse. After a change of channels, the jobs may be others.
    void change_settings(const Settings& settings);
    void change_channels(const std::optional<Channels>& channels);

    [[nodiscard]] const Case& subject() const { return subject_; }
    [[nodiscard]] const CaseVoxels& voxels() const { return voxels_; }
    /// On the voxels of the dose, without a bolus or a couch that only some beams meet.
    [[nodiscard]] const Phantom& phantom() const { return *voxels_.scored; }
    [[nodiscard]] const Phantom& phantom_of(const DeliveredBeam& beam) const { return voxels_.crossed_by(beam); }
    /// The rows of the channels, and without any the voxels of the dose.
    [[nodiscard]] const ScoringGrid& scoring() const { return scoring_; }
    /// One; or where a plan's beams meet different phantoms, one for each series of beams that meet the same.
    [[nodiscard]] std::span<const JobTerm> jobs() const { return jobs_; }
    [[nodiscard]] std::string job_hash() const;
    [[nodiscard]] bitdose_physics resolved_physics() const;

    /// `options` with the case's histories, seed and target.
    [[nodiscard]] bitdose_run_options run_options(bitdose_run_options options) const;

    /// On the same voxels, with no channels. `beams` are copies of those of the case's treatment, changed at will.
    [[nodiscard]] std::vector<JobTerm> jobs_of_beams(const Treatment& treatment,
                                                     std::span<const DeliveredBeam> beams) const;

    /// On the patient's voxels, with its uncertainties and its unit.
    [[nodiscard]] DoseGrid dose_of(const bitdose_result* result) const;
    /// Of a channel of a plan, on the scoring grid.
    [[nodiscard]] DoseGrid channel_of(const bitdose_result* result, std::size_t channel) const;

private:
    void add_voxels(bitdose_job* job, const Phantom& phantom) const;

    Case subject_;
    CaseVoxels voxels_;
    ScoringGrid scoring_;
    std::vector<JobTerm> jobs_;
};

}  // namespace bitdose::clinic
