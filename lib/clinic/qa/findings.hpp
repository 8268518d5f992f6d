// All that a report on a plan shows, as plain data. Text comes from the user's files as it is, in UTF-8.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clinic/domain/dose/dose_grid.hpp"
#include "clinic/domain/remarks.hpp"
#include "clinic/domain/structures/dvh.hpp"
#include "clinic/domain/structures/mask.hpp"
#include "clinic/domain/structures/structure.hpp"
#include "clinic/qa/particulars.hpp"
#include "clinic/qa/verdict_check.hpp"

namespace bitdose::clinic {

/// A point dose is fitted to the voxels within this distance along each axis.
inline constexpr double point_radius_mm = 5;

inline constexpr double gamma_bin = 0.1;

enum class Verdict { pass, fail, not_compared };

/// One line of a table of facts.
struct Fact {
    std::string name;
    std::string value;
};

struct GammaFindings {
    std::string criteria;  ///< such as "3%/2 mm, global, above 10% of the maximum, inside the body"
    double pass_percent = 0;
    double mean = 0;
    std::uint64_t points = 0;
    std::vector<float> values;  ///< on the report's grid; negative where it was not evaluated
    double noise_percent = 0;   ///< of the dose that its criterion is a share of
    /// Item i: the share of the points from i to i + 1 times gamma_bin. The last holds all higher ones too.
    std::vector<double> histogram_percent{};
};

struct StructureFindings {
    const Structure* structure = nullptr;  ///< the case's own
    std::string name;
    std::string type;  ///< DICOM's interpreted type, such as "PTV"
    std::array<std::uint8_t, 3> colour{};
    bool is_body = false;
    bool is_target = false;
    Mask mask;                   ///< on the report's grid
    double volume_cm3 = 0;       ///< of all of it
    double covered_percent = 0;  ///< of that volume, inside every planned dose's grid; the histograms are of that part
    Dvh computed;                ///< with its noise filtered out; of volume 0 where none of it is inside
    std::optional<Dvh> planned;  ///< the planning system's dose, binned in the same way
    std::optional<double> gamma_pass_percent;  ///< none where it holds none of gamma's points
};

/// A figure with its standard uncertainty.
struct Estimate {
    double value = 0;
    double sigma = 0;
};

/// One for each of the treatment's beams, in its order. Doses are for all fractions.
struct BeamFindings {
    std::int32_t number = 0;
    std::string name;
    std::string energy;        ///< such as "6 MV", "10 FFF" or "9 MeV"
    double monitor_units = 0;  ///< for one fraction
    Vector point_mm{};
    std::optional<double> computed_gy;  ///< none where point doses were not asked for
    double sigma_gy = 0;
    std::optional<double> planned_gy;
    std::string planned_from;  ///< "RTDOSE" or "BeamDose"
    /// The system's dose holds this many times bitdose's of this beam, by the fit. None where it cannot tell.
    std::optional<Estimate> fitted_weight{};
    std::vector<std::int32_t> fitted_with{};  ///< the beams that it cannot be told from, which share that weight
};

/// The dose of all beams at a point where the plan states it.
struct PointFindings {
    std::string name;
    Vector point_mm{};
    double planned_gy = 0;
    Estimate computed_gy;
};

/// One of the clinic's dose goals, in one structure.
struct GoalFindings {
    std::size_t structure = 0;  ///< its index
    std::string goal;           ///< such as "V20Gy <= 30%"
    std::string unit;           ///< of the next two: "Gy", "%" or "cm³"
    double computed = 0;
    std::optional<double> planned;
    bool is_met = false;  ///< by the computed dose
};

/// Connected voxels whose doses differ the same way, by more than gamma's distance accounts for. Differences are of
/// bitdose from the system, in percent of the planned maximum.
struct RegionFindings {
    double volume_cm3 = 0;
    double difference_percent = 0;  ///< that a connected 1 cm³ of it exceeds, beyond what the distance accounts for
    Vector worst_mm{};
    std::string structure;    ///< the smallest that holds that place; or empty
    double peak_percent = 0;  ///< the whole difference there
};

/// A change to the plan's beams that gives the system's dose.
struct Cause {
    /// "isocentre", "collimator", "gantry", "couch", "leaf bank", "leaf gap", "jaw", "energy", "wedge" or "leaf"
    std::string kind;
    std::vector<std::int32_t> beams{};  ///< their numbers
    std::string part{};                 ///< such as "X2", "X1 31", or the energy that fits the system's dose; or empty
    /// For the isocentre along x, y and z; for jaws and banks outwards; for a leaf its position; none for an energy.
    std::vector<Estimate> amounts{};
    std::string unit{};            ///< "mm" or "°"
    double explained_percent = 0;  ///< of the squared difference that the beams' weights leave, beyond noise
};

/// What explains the difference between the two doses.
struct Diagnosis {
    std::vector<std::string> sentences;  ///< in plain words, the causes first; one or more
    Estimate scale;                      ///< the system's dose over bitdose's, as one factor
    std::vector<Cause> causes;
    /// The rms difference beyond noise, in percent of the maximum: as it stands, and after the weights and causes.
    double difference_percent = 0;
    double unexplained_percent = 0;
};

struct DeviceFindings {
    std::string name;
    std::uint64_t histories = 0;
};

struct StageTime {
    std::string name;
    double seconds = 0;
};

struct DeliveryFindings;

struct Findings {
    Verdict verdict = Verdict::not_compared;
    std::optional<Level> level;  ///< of the worst check; none where the verdict is "not compared"
    std::vector<VerdictCheck> checks;
    std::optional<Diagnosis> diagnosis;    ///< where there is a planned dose
    std::vector<std::string> not_checked;  ///< each as "beam 2 by the fit: its dose is too small to tell"
    Remarks remarks;
    std::shared_ptr<const DeliveryFindings> delivery;  ///< null without delivery logs

    std::string patient_name;
    std::string patient_id;
    std::string patient_position;  ///< such as "HFS"
    std::string plan_label;
    std::string plan_uid;
    std::string planned_machine;  ///< as the plan names it
    std::string machine;          ///< the model's name
    bool is_generic_machine = false;
    std::string dose_to;  ///< "medium" or "water"
    std::int32_t fraction_group = 0;
    std::int32_t fractions = 0;  ///< that every dose here is for
    std::optional<double> prescription_gy;
    std::vector<Fact> settings;  ///< the phantom, the CT curve, the grid and the limits, in words
    Particulars particulars;

    /// In gray. Its geometry is the report's grid, which may be uneven, and is that of all voxels here.
    DoseGrid computed;
    std::optional<DoseGrid> planned;
    std::vector<float> densities_g_cm3;  ///< that the transport used
    std::optional<GammaFindings> gamma;
    Vector focus_mm{};               ///< where slices and profiles cross: in the high dose, at a voxel's centre
    std::optional<Vector> worst_mm;  ///< the voxel's centre where the doses differ most
    std::vector<Vector> isocentres_mm;

    std::vector<StructureFindings> structures;  ///< those with a volume
    std::vector<BeamFindings> beams;
    std::vector<PointFindings> points;
    std::vector<GoalFindings> goals;
    std::vector<RegionFindings> regions;  ///< the worst first; up to five

    double uncertainty_percent = 0;  ///< of a voxel in the high dose
    bool has_missed_target = false;
    std::uint64_t histories = 0;
    std::uint64_t seed = 0;
    std::vector<DeviceFindings> devices;
    std::vector<StageTime> times;  ///< some stages overlap
    double elapsed_s = 0;          ///< up to the writing of the report

    std::string release;
    std::uint32_t physics_version = 0;
    std::string date;          ///< such as "2025-01-31 14:05 UTC"
    std::vector<Fact> hashes;  ///< of the dose, the job and the input files
};

}  // namespace bitdose::clinic
