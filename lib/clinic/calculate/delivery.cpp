#include "clinic/calculate/delivery.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/engine_calls.hpp"
#include "clinic/calculate/cone_and_tray.hpp"
#include "clinic/calculate/wedge_filter.hpp"
#include "clinic/domain/machine/head.hpp"
#include "clinic/domain/outline.hpp"

namespace bitdose::clinic {
namespace {

using Jaws = std::array<double, 4>;

/// Where the machine's own jaws stand, by their readout.
Jaws nominal_jaws(const Collimators& collimators, const BeamModel& model, Jaws jaws_mm) {
    for (std::size_t i = 0; i < jaws_mm.size(); ++i) {
        const double side = i % 2 == 0 ? -1 : 1;
        const double reach_mm = collimators.largest_field_mm[i / 2] / 2;
        if (model.applicator) {
            jaws_mm[i] = side * model.applicator->jaws_mm[i / 2] / 2;
        } else {
            const bool moves = collimators.has_jaws_along(i / 2);
            jaws_mm[i] = moves ? std::clamp(jaws_mm[i], -reach_mm, reach_mm) : side * reach_mm;
        }
    }
    return jaws_mm;
}

/// Jaws that the offsets would make cross just meet.
Jaws offset_jaws(const BeamModel& model, Jaws jaws_mm) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double centre_mm = (jaws_mm[2 * axis] + jaws_mm[2 * axis + 1]) / 2;
        jaws_mm[2 * axis] = std::min(jaws_mm[2 * axis] - model.jaw_offsets_mm[axis], centre_mm);
        jaws_mm[2 * axis + 1] = std::max(jaws_mm[2 * axis + 1] + model.jaw_offsets_mm[axis], centre_mm);
    }
    return jaws_mm;
}

HeadHandle open_head(Collimators collimators, const BeamModel& model, double fluence_factor) {
    if (model.applicator && model.applicator->jaws_distance_mm > 0)
        collimators.jaw_distances_mm.fill(model.applicator->jaws_distance_mm);
    HeadHandle head = create_head(collimators);
    for (Emitter emitter : model.emitters) {
        emitter.fluence_per_mm2_mu *= fluence_factor;
        if (emitter.fluence_per_mm2_mu != 0) add_emitter(head.get(), emitter);
    }
    return head;
}

HeadHandle head_for(const Machine& machine, const BeamModel& model, const Delivery& delivery) {
    HeadHandle head = open_head(machine.collimators, model, cone_and_tray_factor(model, delivery));
    if (model.applicator) return head;
    add_cone_and_blocks(head.get(), machine.collimators, model, delivery);
    const auto transmission_along = [&](std::size_t axis) {
        return machine.collimators.has_jaws_along(axis) ? model.jaw_transmission : 0;
    };
    call_engine(bitdose_head_set_jaw_transmission, head.get(), transmission_along(0), transmission_along(1));
    if (delivery.leaf_boundaries_mm.empty()) return head;
    const std::vector<LeafLayer>& layers = machine.collimators.layers;
    if (delivery.leaf_boundaries_mm.size() != layers.size()) {
        refuse("the number of layers of leaves is {}, but {} on the machine \"{}\"", delivery.leaf_boundaries_mm.size(),
               layers.size(), machine.name);
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        LeafLayer layer = layers[i];
        layer.boundaries_mm = delivery.leaf_boundaries_mm[i];
        add_leaves(head.get(), layer, model, delivery.leaves_travel_along_y);
    }
    return head;
}

/// The control points, as the engine's arrays.
struct PointColumns {
    std::vector<double> monitor_units;
    std::vector<double> isocentres_mm;
    std::vector<double> angles_deg;
    std::vector<double> tilts_deg;
    std::vector<double> jaws_mm;
    std::vector<double> leaves_mm;
    std::vector<std::uint8_t> wedge_in;
};

PointColumns columns_of(const Machine& machine, const BeamModel& model, const Delivery& delivery) {
    PointColumns columns;
    const ControlPoint* previous = &delivery.points.front();
    double monitor_units = 0;
    for (const ControlPoint& point : delivery.points) {
        const double factor = (backscatter_factor(machine, model, previous->jaws_mm) +
                               backscatter_factor(machine, model, point.jaws_mm)) /
                              2;
        monitor_units += delivery.monitor_units * (point.meterset_share - previous->meterset_share) * factor;
        columns.monitor_units.push_back(monitor_units);
        std::ranges::copy(point.isocentre_mm, std::back_inserter(columns.isocentres_mm));
        columns.angles_deg.insert(columns.angles_deg.end(), {point.gantry_deg, point.collimator_deg, point.couch_deg});
        columns.tilts_deg.insert(columns.tilts_deg.end(), {point.pitch_deg, point.roll_deg});
        std::ranges::copy(offset_jaws(model, nominal_jaws(machine.collimators, model, point.jaws_mm)),
                          std::back_inserter(columns.jaws_mm));
        if (point.leaves_mm.size() != previous->leaves_mm.size()) refuse("the number of leaves changes");
        if (!model.applicator) std::ranges::copy(point.leaves_mm, std::back_inserter(columns.leaves_mm));
        columns.wedge_in.push_back(point.is_wedge_out ? 0 : 1);
        previous = &point;
    }
    return columns;
}

BeamOutline opening_of(const Applicator& applicator, const BeamOutline& cutout_mm) {
    if (cutout_mm.empty()) return centred_rectangle(applicator.field_mm);
    BeamOutline opening_mm = clipped_to_rectangle(cutout_mm, applicator.field_mm);
    if (opening_mm.empty()) refuse("the cutout lies outside the applicator");
    return opening_mm;
}

}  // namespace

double backscatter_factor(const Machine& machine, const BeamModel& model, const std::array<double, 4>& jaws_mm) {
    if (model.applicator) return 1;
    const Jaws nominal_mm = nominal_jaws(machine.collimators, model, jaws_mm);
    double factor = 1;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (!machine.collimators.has_jaws_along(axis)) continue;
        const double opening_mm = nominal_mm[2 * axis + 1] - nominal_mm[2 * axis];
        factor += model.backscatter_per_mm[axis] * (opening_mm - model.calibration.field_mm);
    }
    return factor;
}

void add_beamlets(bitdose_job* job, const BeamletSource& beamlets) {
    const BeamModel& model = beamlets.beam->model;
    const ControlPoint& pose = beamlets.pose;
    Machine machine;
    Collimators& collimators = machine.collimators = beamlets.beam->collimators;
    Jaws edges_mm = offset_jaws(model, pose.jaws_mm);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (collimators.has_jaws_along(axis) || collimators.layers.empty()) continue;
        // Leaves stand in for these jaws, and hide as much of the broad emitters as the highest layer does.
        collimators.jaw_distances_mm[axis] =
            std::ranges::min(collimators.layers, {}, &LeafLayer::distance_mm).distance_mm;
        std::copy_n(&pose.jaws_mm[2 * axis], 2, &edges_mm[2 * axis]);
    }
    std::vector<double> sides_mm;
    for (const Jaws& given_mm : beamlets.sides_mm) {
        for (std::size_t i = 0; i < given_mm.size(); ++i) {
            constexpr double rounding_mm = 1e-6;
            const bool is_on_jaw = std::abs(given_mm[i] - pose.jaws_mm[i]) < rounding_mm;
            const std::size_t low = i - i % 2;
            sides_mm.push_back(is_on_jaw ? edges_mm[i] : std::clamp(given_mm[i], edges_mm[low], edges_mm[low + 1]));
        }
    }
    auto view = initial(bitdose_beamlets_init);
    view.patient_position = beamlets.patient_position.c_str();
    std::ranges::copy(pose.isocentre_mm, view.isocentre_mm);
    std::ranges::copy(std::array{pose.gantry_deg, pose.collimator_deg, pose.couch_deg}, view.angles_deg);
    view.count = beamlets.sides_mm.size();
    view.sides_mm = sides_mm.data();
    view.monitor_units = beamlets.monitor_units.data();
    const HeadHandle head = open_head(collimators, model, backscatter_factor(machine, model, pose.jaws_mm));
    call_engine(bitdose_job_add_beamlets, job, head.get(), &view);
}

void add_delivery(bitdose_job* job, const Machine& machine, const BeamModel& model, const Delivery& delivery,
                  const Delivery* twin) {
    if (delivery.points.empty()) refuse("has no control points");
    if (!model.applicator && !delivery.cutout_mm.empty()) refuse("a cutout needs an applicator");
    const Delivery shaped = with_leaves_for_missing_jaws(machine, delivery);
    const HeadHandle head = head_for(machine, model, shaped);
    if (shaped.wedge) add_wedge(head.get(), machine.collimators, model, *shaped.wedge);
    const PointColumns columns = columns_of(machine, model, shaped);
    const BeamOutline opening_mm = model.applicator ? opening_of(*model.applicator, shaped.cutout_mm) : BeamOutline{};

    auto view = initial(bitdose_delivery_init);
    view.patient_position = shaped.patient_position.c_str();
    view.point_count = shaped.points.size();
    view.monitor_units = columns.monitor_units.data();
    view.isocentres_mm = columns.isocentres_mm.data();
    view.angles_deg = columns.angles_deg.data();
    view.tilts_deg = columns.tilts_deg.data();
    view.jaws_mm = columns.jaws_mm.data();
    view.leaves_mm = columns.leaves_mm.data();
    view.leaves_per_point = columns.leaves_mm.size() / shaped.points.size();
    if (shaped.wedge && shaped.wedge->type == WedgeType::motorised) view.wedge_in = columns.wedge_in.data();
    view.aperture_point_count = opening_mm.size() / 2;
    view.aperture_mm = opening_mm.data();
    if (model.applicator) view.aperture_distance_mm = model.applicator->distance_mm;
    const PointColumns of_twin =
        twin != nullptr ? columns_of(machine, model, with_leaves_for_missing_jaws(machine, *twin)) : PointColumns{};
    if (twin != nullptr) {
        view.twin_monitor_units = of_twin.monitor_units.data();
        view.twin_jaws_mm = of_twin.jaws_mm.data();
        view.twin_leaves_mm = of_twin.leaves_mm.data();
    }
    call_engine(bitdose_job_add_delivery, job, head.get(), &view);
}

}  // namespace bitdose::clinic
