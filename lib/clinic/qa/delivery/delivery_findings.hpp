// What a report shows of a plan's delivery logs, as plain data.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic {

/// The logged position less the planned, by monitor units, in millimetres or degrees.
struct AxisFigures {
    std::string name;  ///< such as "X2 31" for a leaf, or "Y1" for a jaw; empty for an angle
    double rms = 0;
    double mean = 0;
    double largest = 0;  ///< in size, with its sign
};

/// Each is absent where no log holds it, or it never bore on the dose.
struct MachineErrors {
    std::optional<AxisFigures> leaves;      ///< all together
    std::optional<AxisFigures> worst_leaf;  ///< its rms is about its bank's offset
    /// The median leaf's mean error, outwards, on the negative side and on the other.
    std::array<std::optional<double>, 2> banks_mm;
    std::optional<AxisFigures> worst_jaw;
    std::optional<AxisFigures> gantry;
    std::optional<AxisFigures> collimator;
    std::optional<AxisFigures> couch;
};

/// One beam in one fraction, or in all.
struct GivenBeam {
    std::vector<std::size_t> logs;  ///< their indices
    double planned_mu = 0;
    double given_mu = 0;
    bool has_monitor_units = true;  ///< else `given_mu` is what the plan has for the part that was covered
    MachineErrors errors;
    AxisFigures pace_mu{};     ///< how far the monitor units ran ahead of the path, apart from any excess in their sum
    std::size_t fraction = 0;  ///< from 1; or 0 for all
};

struct BeamDelivery {
    std::int32_t number = 0;
    std::int32_t fraction_group = 0;
    std::string name;
    std::vector<GivenBeam> fractions;  ///< those that hold it
    GivenBeam sum;
    std::array<std::string, 2> bank_names;
    std::array<std::vector<double>, 2> leaf_rms_mm;  ///< of each leaf of each bank, in all fractions
    std::optional<Estimate> dose_percent{};          ///< its excess over bitdose's own dose of the plan
};

struct LogFacts {
    std::string file;
    std::string format;
    std::string time;  ///< or empty
};

/// The delivered dose against bitdose's own dose of the plan. In percent.
struct OwnDoseFindings {
    Estimate high_dose_percent;
    double noise_percent = 0;  ///< of the difference in a voxel of the high dose, with any finer structure that it has
};

struct DeliveryFindings {
    std::vector<LogFacts> logs;
    std::vector<BeamDelivery> beams;  ///< in the treatment's order
    std::uint32_t planned_fractions = 0;
    std::vector<VerdictCheck> checks;
    std::vector<std::string> sentences;    ///< one for each check that fails, the gravest first, and for interruptions
    std::vector<std::string> undelivered;  ///< the beams that some fraction has no log of
    std::optional<OwnDoseFindings> own_dose{};
};

}  // namespace bitdose::clinic
