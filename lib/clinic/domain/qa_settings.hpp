// How a plan is to be checked. docs/physicist/qa.md describes the keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clinic/base/text.hpp"
#include "clinic/domain/dose/gamma.hpp"
#include "clinic/domain/patient/patient.hpp"
#include "clinic/domain/patient/transport_grid.hpp"
#include "clinic/domain/plan/treatment.hpp"
#include "clinic/domain/settings.hpp"
#include "clinic/domain/structures/dose_goal.hpp"

namespace bitdose::clinic {

/// A plan passes only within every tolerance. The action limit tells how badly it fails.
struct Limits {
    double tolerance = 0;
    double action = 0;
};

/// In percent, unless named otherwise. docs/physicist/verdict.md and logs.md give the reasons.
struct QaLimits {
    GammaCriteria gamma;
    Limits gamma_rate{95, 90};
    Limits structure_gamma_rate{90, 80};
    Limits mean_dose{3, 5};    ///< of the high dose, a target or an organ, and the common scale
    Limits low_dose{5, 7};     ///< the mean of the low, even dose
    Limits volume_dose{5, 7};  ///< D95 and D2
    Limits beam_dose{5, 7};
    Limits region_dose{7, 10};
    Limits shift_mm{1.5, 3};  ///< of an isocentre, a bank of leaves or a jaw
    Limits turn_deg{1.5, 3};
    Limits leaf_mm{1, 2};  ///< this and the next five are of delivery logs
    Limits bank_mm{0.5, 1};
    Limits jaw_mm{1, 2};
    Limits angle_deg{1, 2};
    Limits monitor_units{1, 3};
    Limits delivered_dose{2, 3};
    double high_dose_percent = 80;  ///< of the maximum, where the high-dose region begins
    double blur_mm = 1.5;           ///< the sigma of a blur that two right calculations may differ by
};

struct QaSettings {
    std::vector<OfferedMachine> machines;  ///< their files have absolute paths
    QaLimits limits;
    std::vector<DoseGoal> goals;
    Settings run;
    CurveChoice curve;
    std::optional<Substance> metal;
    StructureChoices structures;
    double voxel_mm = 0;  ///< 0: the planning system's
    bool has_point_doses = true;
    bool seeks_causes = true;
    bool writes_beam_doses = false;
    bool writes_slices = false;
    bool has_letter_paper = false;  ///< for the PDF; else A4
    std::uint32_t threads = 0;

    std::vector<std::string> plans;  ///< the file, label or UID of each that is summed; "sum"; or none
    std::string dose;                ///< its file; "none"; or empty
    BeamChoice beams;
    std::optional<WaterBox> water;
    std::vector<std::string> logs;  ///< of the delivery: files or folders

    std::string file_name;  ///< of the settings file, or empty

    [[nodiscard]] bool compares_nothing() const { return lower_case(dose) == "none"; }
};

}  // namespace bitdose::clinic
