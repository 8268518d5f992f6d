// The handles that the C interface gives for a patient, a plan and a machine.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clinic/api/boundary.hpp"
#include "clinic/domain/case_parts.hpp"
#include "clinic/domain/structures/dvh.hpp"

namespace bitdose::clinic {

/// What a bitdose_structure points into.
struct ContourArrays {
    explicit ContourArrays(const Structure& structure);

    std::vector<std::uint64_t> point_counts;
    std::vector<double> points_mm;
};

/// In the place of a block's transmission, where its material and thickness give that.
inline constexpr double by_material = -1;

/// What a bitdose_plan_beam points into.
struct BeamArrays {
    explicit BeamArrays(const PlanBeam& beam);

    std::vector<double> meterset_weights;
    std::vector<double> isocentre_mm;
    std::vector<double> gantry_deg;
    std::vector<double> collimator_deg;
    std::vector<double> couch_deg;
    std::vector<double> pitch_deg;
    std::vector<double> roll_deg;
    std::vector<double> jaws_mm;
    std::vector<double> leaves_mm;
    std::vector<double> ssd_mm;
    std::vector<double> leaf_boundaries_mm;
    std::vector<std::int32_t> wedge_positions;
    std::vector<std::uint64_t> block_corner_counts;
    std::vector<std::int32_t> block_flags;
    std::vector<double> block_transmissions;
    std::vector<double> block_thicknesses_mm;
    std::vector<double> block_corners_mm;
    std::string block_material;
    std::string not_modelled;
    /// With all that the struct's fields after `fractions` hold, for a caller whose struct ends there.
    std::string not_modelled_or_later;
};

bitdose_plan_beam usual_plan_beam();

/// Of a beam that is replaced, `beam` keeps what the struct has no field for.
void take_beam(PlanBeam& beam, const bitdose_plan_beam& given);
bitdose_plan_beam view_of(const PlanBeam& beam, const BeamArrays& arrays);

/// It points into its arguments.
inline bitdose_qa_dvh view_of(const Dvh& dvh, const std::string& name, const std::string& kind, double volume_cm3,
                              double covered_percent) {
    return {.size = 0,
            .name = name.c_str(),
            .kind = kind.c_str(),
            .volume_cm3 = volume_cm3,
            .covered_percent = covered_percent,
            .mean_gy = dvh.mean_gy,
            .min_gy = dvh.min_gy,
            .max_gy = dvh.max_gy,
            .d98_gy = dvh.d98_gy,
            .d95_gy = dvh.d95_gy,
            .d50_gy = dvh.d50_gy,
            .d2_gy = dvh.d2_gy,
            .bin_gy = dvh.bin_gy,
            .bin_count = dvh.volume_percent.size(),
            .volume_percent = dvh.volume_percent.data()};
}

/// A plan from arrays gets the patient's identity, and a UID, where it has none.
CaseParts parts_of(const bitdose_case* subject);

}  // namespace bitdose::clinic

/// Its structures have their thickness.
struct bitdose_patient {
    bitdose::clinic::GivenPatient contents;
    std::vector<std::shared_ptr<const bitdose::clinic::ContourArrays>> contours = {};  ///< of each structure
    std::string files_hash = {};
    bool takes_voxel_arrays = true;

    /// A caller's value for each voxel.
    [[nodiscard]] std::span<const float> voxel_array(const float* values, std::string_view name) const;
};

struct bitdose_plan {
    bitdose::clinic::GivenPlan contents;
    std::vector<bitdose::clinic::BeamArrays> arrays = {};  ///< of each beam
    std::string files_hash = {};
};

struct bitdose_machine {
    bitdose::clinic::Machine contents;
    std::string text;
};
