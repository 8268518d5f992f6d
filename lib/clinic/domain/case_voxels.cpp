#include "clinic/domain/case_voxels.hpp"

#include <algorithm>

#include "clinic/base/failure.hpp"
#include "clinic/base/memory_limit.hpp"
#include "clinic/domain/beam_entry.hpp"
#include "clinic/domain/patient/ct_conversion.hpp"
#include "clinic/domain/patient/metal.hpp"
#include "clinic/domain/patient/transport_grid.hpp"
#include "clinic/domain/plan/fields.hpp"

namespace bitdose::clinic {
namespace {

Field field_within_jaws(const BeamletSource& beamlets) {
    Field field = field_at(beamlets.beam->collimators, beamlets.patient_position, beamlets.pose);
    const auto [x1_mm, x2_mm, y1_mm, y2_mm] = beamlets.pose.jaws_mm;
    field.edges_mm = {x1_mm, x2_mm, -y2_mm, -y1_mm};  // y_axis is the collimator's -Y
    return field;
}

/// Nothing where radiation may go anywhere, or the case has no sources yet.
std::vector<Field> fields_of(const Case& subject) {
    std::vector<Field> fields;
    if (const std::optional<Treatment>& treatment = subject.treatment) {
        for (const DeliveredBeam& beam : treatment->beams)
            std::ranges::copy(fields_of(beam), std::back_inserter(fields));
    }
    for (const Source& source : subject.sources) {
        if (const auto* beam = std::get_if<BeamSource>(&source.shape)) {
            fields.push_back(field_of(beam->beam));
        } else if (const auto* beamlets = std::get_if<BeamletSource>(&source.shape)) {
            fields.push_back(field_within_jaws(*beamlets));
        } else {
            return {};
        }
    }
    return fields;
}

void convert_ct(Phantom& phantom, const Patient& patient, const CtScale& scale, Remarks& remarks) {
    const Clamped beyond =
        within(patient.ct_name, [&] { return fill_from_ct(phantom, *patient.ct, scale, patient.overlay.met_by({})); });
    if (beyond.below + beyond.above == 0) return;
    remarks.note(fmt::format("{}: beyond the ends of the density curve lie {} voxels below {} HU and {} above {} HU",
                             patient.ct_name, beyond.below, patient.curve.first(), beyond.above, patient.curve.last()));
}

/// The body and its devices, and the boxes as far as the CT's own voxels would hold them.
Extent matter_of(const Patient& patient) {
    Extent matter = patient.overlay.extent(patient.ct->geometry);
    const Extent all = extent_of(patient.ct_voxels_over_all());
    for (const Box& box : patient.boxes) {
        Extent part = box.extent;
        part.narrow_to(all);
        if (part.has_volume()) matter.include(part);
    }
    return matter;
}

void check_ct(Case& subject, const CtScale& scale) {
    const Patient& patient = subject.patient;
    if (!extent_of(patient.geometry).overlaps(extent_of(patient.ct_voxels_over_all())))
        refuse("{}: the phantom's voxels all lie outside the CT", patient.ct_name);
    if (subject.treatment && subject.treatment->has_bolus() && patient.structures.structures.empty())
        refuse("the plan has a bolus, so the CT needs its structure set");
    if (patient.overlay.body) check_body_has_no_gap(*patient.overlay.body, *patient.ct);
    const std::vector<Field> fields = fields_of(subject);
    const auto is_irradiated = [&](const Vector& point_mm) {
        return fields.empty() || std::ranges::any_of(fields, [&](const Field& one) { return one.reaches(point_mm); });
    };
    check_densities_outside_body(patient.overlay, is_irradiated);
    account_for_metal(patient, scale, is_irradiated, subject.remarks);
}

/// By the points of the box that are nearest to those of the field's axis.
bool crosses(const Field& field, const Extent& box) {
    constexpr int reach_mm = 2000;
    constexpr int step_mm = 5;
    for (int distance_mm = -reach_mm; distance_mm <= reach_mm; distance_mm += step_mm) {
        Vector point_mm = Ray{field.centre_mm, field.direction}.at(distance_mm);
        for (std::size_t i = 0; i < 3; ++i) point_mm[i] = std::clamp(point_mm[i], box.min_mm[i], box.max_mm[i]);
        if (field.reaches(point_mm)) return true;
    }
    return false;
}

/// Refuses a box beyond the voxels that a beam crosses, since nothing is computed there.
std::vector<Box> boxes_that_reach(const Geometry& geometry, Case& subject) {
    std::vector<Box> boxes = subject.patient.boxes;
    if (boxes.empty()) return boxes;
    const std::vector<Field> fields = fields_of(subject);
    std::erase_if(boxes, [&](const Box& box) {
        if (box.extent.overlaps(extent_of(geometry))) return false;
        if (std::ranges::any_of(fields, [&](const Field& field) { return crosses(field, box.extent); }))
            refuse_field(box.name, "lies beyond the voxels, but in a beam; add voxels to hold it, or remove it");
        subject.remarks.note(box.name + ": lies beyond the voxels, so it is left out");
        return true;
    });
    return boxes;
}

Phantom phantom_of(Case& subject) {
    const Patient& patient = subject.patient;
    const bool is_version_2 = subject.has_voxels_of_version_2;
    require_memory_to_run(voxel_count(patient.geometry));
    Phantom phantom = patient.voxels ? *patient.voxels : Phantom{.geometry = patient.geometry};
    if (patient.ct && is_version_2) {
        convert_ct(phantom, patient, CtScale(patient.curve), subject.remarks);
    } else if (patient.ct) {
        const CtScale scale(*patient.ct, patient.curve, patient.metal);
        check_ct(subject, scale);
        phantom.geometry = continued_over(matter_of(patient), patient.geometry);
        require_memory_to_run(voxel_count(phantom.geometry));
        convert_ct(phantom, patient, scale, subject.remarks);
    } else if (const std::optional<Material>& material = patient.background.material) {
        phantom.material_numbers.assign(voxel_count(phantom.geometry), phantom.number_of(*material));
        phantom.densities_g_cm3.assign(voxel_count(phantom.geometry), patient.background.density_g_cm3);
    } else if (phantom.materials.empty()) {
        choose_tissues_by_density(phantom, is_version_2 ? patient.curve.without_added_air() : patient.curve,
                                  !is_version_2);
    }
    paint_boxes(phantom, is_version_2 ? snapped_to_voxels(patient.boxes, phantom.geometry)
                                      : boxes_that_reach(phantom.geometry, subject));
    return phantom;
}

/// Beams that meet the same regions share a phantom.
void add_phantoms_of_beams(CaseVoxels& voxels, Case& subject, const Treatment& treatment) {
    const Patient& patient = subject.patient;
    std::map<std::vector<const OverlayRegion*>, std::shared_ptr<const Phantom>> by_own_regions;
    for (const DeliveredBeam& beam : treatment.beams) {
        const std::int32_t number = beam.meterset.beam_number;
        std::vector<const OverlayRegion*> own;
        for (const OverlayRegion& region : patient.overlay.regions) {
            if (!region.only_beams.empty() && region.is_met_by(number)) own.push_back(&region);
        }
        if (own.empty()) continue;
        std::shared_ptr<const Phantom>& shared = by_own_regions[own];
        if (!shared) {
            Phantom phantom{.geometry = voxels.transported->geometry};
            fill_from_ct(phantom, *patient.ct, CtScale(*patient.ct, patient.curve, patient.metal),
                         patient.overlay.met_by(number));
            paint_boxes(phantom, boxes_that_reach(phantom.geometry, subject));
            shared = std::make_shared<const Phantom>(std::move(phantom));
        }
        voxels.of_beams[number] = shared;
    }
}

Phantom part_of(const Phantom& whole, const Geometry& geometry, const VoxelIndex& first) {
    Phantom part{.geometry = geometry, .materials = whole.materials};
    for_each_voxel(geometry, [&](std::size_t /*place*/, const VoxelIndex& voxel) {
        const std::size_t place =
            place_of(whole.geometry, {first[0] + voxel[0], first[1] + voxel[1], first[2] + voxel[2]});
        part.material_numbers.push_back(whole.material_numbers[place]);
        part.densities_g_cm3.push_back(whole.densities_g_cm3[place]);
    });
    return part;
}

}  // namespace

CaseVoxels build_voxels(Case& subject) {
    const Patient& patient = subject.patient;
    const bool is_ready = patient.voxels && !patient.voxels->materials.empty() && patient.boxes.empty();
    const auto whole = is_ready ? patient.voxels : std::make_shared<const Phantom>(phantom_of(subject));
    CaseVoxels voxels{whole, whole};
    if (const std::optional<Treatment>& treatment = subject.treatment; treatment && patient.ct) {
        add_phantoms_of_beams(voxels, subject, *treatment);
        for (const DeliveredBeam& beam : treatment->beams)
            check_beam_entry(*treatment, beam, patient, voxels.crossed_by(beam), subject.remarks);
    }
    if (voxel_count(whole->geometry) == voxel_count(patient.geometry)) return voxels;
    for (std::size_t i = 0; i < 3; ++i)
        voxels.first_scored[i] = voxel_near(whole->geometry[i], patient.geometry[i].centre_mm(0));
    voxels.scored = std::make_shared<const Phantom>(part_of(*whole, patient.geometry, voxels.first_scored));
    return voxels;
}

}  // namespace bitdose::clinic
