#include "clinic/qa/anatomy.hpp"

#include <algorithm>

#include "clinic/base/parallel.hpp"
#include "clinic/domain/structures/measures.hpp"

namespace bitdose::clinic {
namespace {

constexpr double dvh_bins = 1000;

/// Those whose neighbours within `reach_mm` along each axis are all among them.
VoxelFlags eroded(const VoxelFlags& flags, const Geometry& geometry, double reach_mm) {
    VoxelFlags inner(flags.size());
    for_each_voxel_in_parallel(geometry, [&](std::size_t place, const VoxelIndex& voxel) {
        if (flags[place] == 0) return;
        for (std::size_t i = 0, stride = 1; i < 3; stride *= geometry[i++].count()) {
            const auto steps = static_cast<std::size_t>(std::max(1.0, reach_mm / geometry[i].side_mm(voxel[i]) + 0.5));
            if (voxel[i] < steps || voxel[i] + steps >= geometry[i].count()) return;
            for (std::size_t step = 1; step <= steps; ++step) {
                if (flags[place - step * stride] == 0 || flags[place + step * stride] == 0) return;
            }
        }
        inner[place] = 1;
    });
    return inner;
}

/// Whether each of the system's doses has a value there.
VoxelFlags reached_voxels(const CheckedCase& checked) {
    const Geometry& geometry = checked.report_grid();
    VoxelFlags reached(voxel_count(geometry), 1);
    if (checked.planned == nullptr || checked.planned->whole.holds(extent_of(geometry))) return reached;
    for_each_voxel(geometry, [&](std::size_t place, const VoxelIndex& voxel) {
        const Vector centre_mm = centre_of(geometry, voxel);
        if (!checked.planned->whole.holds_point(centre_mm)) reached[place] = 0;
    });
    return reached;
}

StructureFindings measured(const Structure& structure, const CheckedCase& checked, const VoxelFlags& reached) {
    const std::optional<Structure>& body = checked.patient.overlay.body;
    StructureFindings found;
    found.structure = &structure;
    found.name = structure.name;
    found.type = structure.type;
    found.colour = structure.colour;
    found.is_body = body && &structure == &*body;
    found.is_target = is_target(structure, checked.treatment.plan.dose_references);
    found.mask = mask_of(structure, checked.report_grid());
    found.volume_cm3 = volume_cm3(structure);
    double covered_mm3 = 0;
    for_each_part(found.mask, checked.report_grid(), reached,
                  [&](const Voxel& /*voxel*/, double part_mm3) { covered_mm3 += part_mm3; });
    found.covered_percent = std::min(100.0, 100 * covered_mm3 * cm3_per_mm3 / found.volume_cm3);
    return found;
}

/// The body first.
std::vector<const Structure*> usable_structures(const CheckedCase& checked, Remarks& remarks) {
    const std::optional<Structure>& body = checked.patient.overlay.body;
    const TreatmentPlan& plan = checked.treatment.plan;
    std::vector<const Structure*> structures;
    if (body) structures.push_back(&*body);
    for (const Structure& structure : checked.patient.structures.structures) {
        const bool is_elsewhere = structure.is_in_other_frame_than(plan.frame_of_reference);
        const std::string fault = is_elsewhere ? "it is in another frame of reference" : structure.fault;
        if (fault.empty()) {
            if (!body || structure.number != body->number) structures.push_back(&structure);
        } else if (is_target(structure, plan.dose_references) && !is_elsewhere) {
            remarks.object(fmt::format("target \"{}\" cannot be judged: {}", structure.name, fault));
        } else {
            remarks.warn(fmt::format("structure \"{}\" is left out: {}", structure.name, fault));
        }
    }
    return structures;
}

}  // namespace

void add_anatomy(Findings& findings, const CheckedCase& checked) {
    const Phantom& phantom = checked.calculation.phantom();
    findings.densities_g_cm3 =
        resampled({.geometry = phantom.geometry, .values = phantom.densities_g_cm3}, checked.report_grid());
    const std::vector<const Structure*> structures = usable_structures(checked, findings.remarks);
    const VoxelFlags reached = reached_voxels(checked);
    findings.structures =
        made_in_parallel(structures.size(), [&](std::size_t i) { return measured(*structures[i], checked, reached); });
    for (const StructureFindings& structure : findings.structures) {
        if (structure.is_target && structure.volume_cm3 <= 0)
            findings.remarks.note(fmt::format("target \"{}\" is not judged: it has no contours", structure.name));
    }
    std::erase_if(findings.structures, [](const StructureFindings& structure) { return structure.volume_cm3 <= 0; });
}

/// A voxel is of the patient if it is at least half in the body; without one, if it is no gas.
VoxelRoles::VoxelRoles(const Findings& findings, const CheckedCase& checked)
    : outer_air(findings.densities_g_cm3.size()),
      counted(reached_voxels(checked)),
      compared(counted.size()),
      inner(counted.size()) {
    constexpr double skin_mm = 4;
    const auto body = std::ranges::find(findings.structures, true, &StructureFindings::is_body);
    for_each_voxel_in_parallel(checked.report_grid(), [&](std::size_t place, const VoxelIndex& voxel) {
        const bool is_gas = findings.densities_g_cm3[place] < gas_up_to_g_cm3;
        const bool is_patient = body == findings.structures.end() ? !is_gas : body->mask.share(voxel) >= 0.5F;
        outer_air[place] = is_gas && !is_patient ? 1 : 0;
        compared[place] = is_patient ? counted[place] : 0;
        inner[place] = is_gas ? 0 : compared[place];
        if (outer_air[place] != 0) counted[place] = 0;
    });
    inner = eroded(inner, checked.report_grid(), skin_mm);
}

DoseGrid on_report_grid(const DoseGrid& transported, const VoxelRoles& roles, const CheckedCase& checked) {
    DoseGrid dose;
    dose.geometry = checked.report_grid();
    dose.values = resampled(transported, dose.geometry);
    dose.sigmas = resampled({.geometry = transported.geometry, .values = transported.sigmas, .unit = DoseUnit::gray},
                            dose.geometry);
    dose.unit = DoseUnit::gray;
    dose.frame_of_reference = checked.treatment.plan.frame_of_reference;
    for_each_voxel_in_parallel(dose.geometry, [&](std::size_t place, const VoxelIndex& /*voxel*/) {
        if (roles.outer_air[place] != 0) dose.values[place] = dose.sigmas[place] = 0;
    });
    return dose;
}

void add_histograms(Findings& findings, const DoseGrid& quiet, const VoxelRoles& roles) {
    float highest_gy = std::ranges::max(quiet.values);
    if (findings.planned) highest_gy = std::max(highest_gy, std::ranges::max(findings.planned->values));
    const double bin_gy = highest_gy / dvh_bins;
    for_each_index(findings.structures.size(), [&](std::size_t index) {
        StructureFindings& found = findings.structures[index];
        found.computed = dvh_of(*found.structure, quiet, roles.counted, bin_gy, found.volume_cm3);
        if (findings.planned)
            found.planned = dvh_of(*found.structure, *findings.planned, roles.counted, bin_gy, found.volume_cm3);
        // Noise does not bias a mean, and the filter may where few particles come.
        double lost_gy_mm3 = 0;
        for_each_part(found.mask, quiet.geometry, roles.counted, [&](const Voxel& voxel, double part_mm3) {
            lost_gy_mm3 += part_mm3 * (findings.computed.values[voxel.place] - quiet.values[voxel.place]);
        });
        if (found.computed.volume_cm3 > 0)
            found.computed.mean_gy += lost_gy_mm3 * cm3_per_mm3 / found.computed.volume_cm3;
    });
}

}  // namespace bitdose::clinic
