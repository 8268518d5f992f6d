#include "clinic/io/scans/clinic_file.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/text.hpp"
#include "clinic/domain/machine/applicators.hpp"
#include "clinic/io/json/json_text.hpp"
#include "clinic/io/machine/machine_file.hpp"
#include "clinic/io/scans/applicator_factor_keys.hpp"
#include "clinic/io/scans/field_keys.hpp"
#include "clinic/io/scans/output_factor_keys.hpp"
#include "clinic/io/scans/preparation.hpp"
#include "clinic/io/scans/scan_keys.hpp"
#include "clinic/io/scans/wedge_keys.hpp"

namespace bitdose::clinic {
namespace {

BeamKind read_clinic_beam_kind(const Node& node) {
    BeamKind kind;
    kind.radiation = static_cast<Radiation>(node.at("radiation").choice({"photon", "electron"}));
    kind.nominal_energy = node.at("energy").between(2, 30);
    if (kind.radiation == Radiation::electron) {
        node.forbid(
            {"filter_free", "fields_shaped_by", "leaf_readings", "jaw_transmission", "fluence_mode", "tray_factor"},
            "applicator_mm");
        kind.applicator_mm = read_sides(node.at("applicator_mm"));
        within(node.at("applicator_mm").key(), [&] { check_tank_field({kind.applicator_mm, 1000}); });
    } else {
        node.forbid({"applicator_mm", "applicator_names"}, "photon");
        kind.is_filter_free = node.has("filter_free") && node.at("filter_free").boolean();
        if (const auto key = node.find("fluence_mode")) {
            kind.fluence_mode = upper_case(trimmed(key->text()));
            if (kind.fluence_mode == "FFF") key->refuse("give \"filter_free\": true in its place");
            if (kind.fluence_mode == "STANDARD") kind.fluence_mode.clear();
        }
    }
    return kind;
}

/// The starting machine's beam of this kind, or else its nearest with the spectra scaled.
BeamModel starting_model(const Machine& start, const BeamKind& kind) {
    BeamKind nearest = kind;
    double least = -1;
    for (const BeamModel& model : start.beams) {
        const double distance = std::abs(model.nominal_energy - kind.nominal_energy);
        const bool is_alike = model.radiation == kind.radiation && model.is_filter_free == kind.is_filter_free;
        const bool has_mode = model.fluence_mode == kind.fluence_mode;
        if (!is_alike || !(has_mode || model.fluence_mode.empty())) continue;
        if (least >= 0 && (distance > least || (distance == least && (!has_mode || kind.fluence_mode.empty()))))
            continue;
        least = distance;
        nearest.fluence_mode = model.fluence_mode;
        nearest.nominal_energy = model.nominal_energy;
    }
    BeamModel model = beam_model_for(start, nearest);
    const double scale = kind.nominal_energy / nearest.nominal_energy;
    for (Emitter& emitter : model.emitters) {
        emitter.spectrum.energy_mev *= scale;
        emitter.spectrum.energy_sigma_mev *= scale;
        for (double& edge_mev : emitter.spectrum.edges_mev) edge_mev *= scale;
    }
    if (scale != 1) model.dynamic_wedge.reset();  // each energy has its own table
    model.nominal_energy = kind.nominal_energy;
    model.fluence_mode = kind.fluence_mode;
    model.cone_corrections.clear();  // they hold for one fit alone
    return model;
}

/// Each takes its jaws from the generic machine.
void start_other_applicators(BeamModel& model, const Machine& generic) {
    BeamKind kind = kind_of(model);
    for (OtherApplicator& other : model.other_applicators) {
        kind.applicator_mm = other.field_mm;
        const Applicator applicator = starting_model(generic, kind).applicator.value_or(Applicator{});
        if (applicator.jaws_distance_mm > 0) other.jaw_margin_mm = jaw_margin_mm(applicator);
    }
}

Calibration read_clinic_calibration(const std::optional<Node>& node, const BeamKind& kind) {
    Calibration calibration;
    if (kind.radiation == Radiation::electron) calibration.field_mm = kind.applicator_mm[0];
    calibration.is_assumed = !node;
    if (!node) return calibration;
    node->allow_only({"gy_per_mu", "field_mm", "ssd_mm", "depth_mm"});
    calibration.gy_per_mu = node->at("gy_per_mu").between(0.002, 0.03);
    calibration.ssd_mm = node->at("ssd_mm").between(600, 2000);
    calibration.depth_mm = read_reading_depth(*node);
    if (kind.radiation == Radiation::photon) {
        calibration.field_mm = node->at("field_mm").between(40, 400);
    } else if (node->has("field_mm") && read_sides(node->at("field_mm")) != kind.applicator_mm) {
        node->at("field_mm").refuse("must be the applicator's field");
    }
    return calibration;
}

void read_leaf_readings(BeamMeasurements& beam, const Node& node) {
    node.allow_only({"field_mm", "ssd_mm", "depth_mm", "transmission", "travel_mm", "sweeping_gaps"});
    if (beam.collimators.layers.empty()) node.refuse("the machine has no leaves");
    const TankField field = read_tank_field(node.at("field_mm"), node);
    if (field.centre_mm != std::array{0.0, 0.0}) node.at("field_mm").refuse("must be centred on the axis");
    const double depth_mm = read_reading_depth(node);
    if (const auto key = node.find("transmission")) {
        beam.leaf_transmission = {.field = field, .depth_mm = depth_mm, .ratio = key->between(1e-6, 0.06)};
    }
    for (const Node& item : clinic_list(node, "sweeping_gaps")) {
        item.allow_only({"gap_mm", "stagger_mm", "ratio"});
        beam.sweeping_gaps.push_back({field, depth_mm, item.at("gap_mm").between(0.5, 100),
                                      node.at("travel_mm").between(20, 400), item.at("ratio").between(1e-4, 1),
                                      item.has("stagger_mm") ? item.at("stagger_mm").between(0, 50) : 0});
    }
}

void check_fields_fit(const BeamMeasurements& beam, const BeamKind& kind, const Node& node) {
    const bool has_applicator = kind.radiation == Radiation::electron;
    const auto& largest_mm = has_applicator ? kind.applicator_mm : beam.collimators.largest_field_mm;
    const auto check = [&](const TankField& field, const std::string& source) {
        if (field.size_mm[0] > largest_mm[0] || field.size_mm[1] > largest_mm[1]) {
            node.refuse("{}: {} is larger than the {} {:g} x {:g} mm at the isocentre", source, field_name(field),
                        has_applicator ? "applicator's" : "machine's", largest_mm[0], largest_mm[1]);
        }
        within(node.key(), [&] { within(source, [&] { check_shaping(field, beam.collimators, kind); }); });
        if (beam.start.applicator && field.ssd_mm <= beam.start.applicator->distance_mm) {
            node.refuse("{}: {} puts the applicator in the water", source, field_name(field));
        }
    };
    for (const Scan& scan : beam.scans) check(scan.field, scan.source);
    for (const OutputFactor& factor : beam.output_factors) {
        for (const TankField& field : {factor.field, factor.reference}) check(field, "output_factors");
    }
    if (has_applicator) check({kind.applicator_mm, beam.calibration.ssd_mm}, "calibration");
}

BeamMeasurements read_clinic_beam(const Node& node, const Machine& start, ScanFiles& files) {
    node.allow_only({"radiation", "energy", "filter_free", "applicator_mm", "applicator_names", "fields_shaped_by",
                     "scans", "hold_out", "output_factors", "applicator_factors", "leaf_readings", "jaw_transmission",
                     "fluence_mode", "tray_factor", "calibration", "wedges", "dynamic_wedge"});
    const BeamKind kind = read_clinic_beam_kind(node);
    BeamMeasurements beam;
    beam.collimators = start.collimators;
    beam.start = within(node.key(), [&] { return starting_model(start, kind); });
    if (beam.start.applicator && node.has("applicator_names")) {
        std::vector<std::string>& names = beam.start.applicator->names = {};
        for (const Node& name : clinic_list(node, "applicator_names")) names.push_back(name.text());
    }
    if (const auto key = node.find("fields_shaped_by"))
        beam.shaping = static_cast<Shaping>(key->choice({"jaws", "leaves"}));
    beam.calibration = read_clinic_calibration(node.find("calibration"), kind);
    beam.start.calibration.field_mm = beam.calibration.field_mm;
    for (const Node& item : clinic_list(node, "scans")) files.add(beam, kind, item);
    if (const auto key = node.find("output_factors")) read_output_factors(beam, kind, *key, files);
    if (const auto key = node.find("applicator_factors")) read_applicator_factors(beam, *key);
    if (start.is_generic) start_other_applicators(beam.start, start);
    if (const auto key = node.find("leaf_readings")) read_leaf_readings(beam, *key);
    if (const auto key = node.find("jaw_transmission")) {
        if (!beam.collimators.has_x_jaws && !beam.collimators.has_y_jaws) key->refuse("the machine has no jaws");
        beam.jaw_transmission = key->between(0, 0.03);
    }
    if (const auto key = node.find("tray_factor")) beam.start.tray_factor = key->between(0.5, 1);
    if (const auto key = node.find("hold_out")) hold_out(beam, *key);
    for (OutputFactor& factor : beam.output_factors) factor.is_held_out |= kind.radiation == Radiation::electron;
    if (beam.scans.empty()) node.refuse("has no \"scans\"");
    check_fields_fit(beam, kind, node);
    read_wedge_keys(beam, kind, node, files);
    return beam;
}

CurveCriteria read_curve_criteria(const Node& node) {
    node.allow_only({"dose_percent", "distance_mm", "pass_percent"});
    CurveCriteria criteria;
    if (const auto key = node.find("dose_percent")) criteria.dose_percent = key->between(0.1, 10);
    if (const auto key = node.find("distance_mm")) criteria.distance_mm = key->between(0.1, 10);
    if (const auto key = node.find("pass_percent")) criteria.pass_percent = key->between(50, 100);
    return criteria;
}

}  // namespace

MachineMeasurements clinic_file_of(const Node& root, const Path& folder) {
    check_version(root.at("version"), clinic_format_version);
    root.allow_only({"version", "name", "other_names", "start", "collimators", "couch", "folder", "criteria", "beams"});
    MachineMeasurements clinic;
    clinic.start_name = root.at("start").text();
    clinic.short_start_name = text_of(path_of(clinic.start_name).filename());
    Inputs inputs{folder, {}};
    Machine start = within("start", [&] { return open_machine(clinic.start_name, inputs); });
    if (const auto key = root.find("collimators")) start.collimators = read_collimators(*key);
    clinic.machine.name = root.at("name").text();
    if (clinic.machine.name.empty()) root.at("name").refuse("is empty");
    for (const Node& name : clinic_list(root, "other_names")) clinic.machine.other_names.push_back(name.text());
    clinic.machine.collimators = start.collimators;
    clinic.machine.couch = root.has("couch") ? read_couch(root.at("couch")) : start.couch;
    if (const auto key = root.find("criteria")) clinic.criteria = read_curve_criteria(*key);

    ScanFiles files(clinic, root.has("folder") ? folder / path_of(root.at("folder").text()) : folder);
    for (const Node& node : clinic_list(root, "beams")) {
        BeamMeasurements beam = read_clinic_beam(node, start, files);
        for (const BeamMeasurements& earlier : clinic.beams) {
            if (are_alike(earlier.start, beam.start)) node.refuse("{} is given twice", name_of(kind_of(beam.start)));
        }
        clinic.beams.push_back(std::move(beam));
    }
    if (clinic.beams.empty()) root.at("beams").refuse("is empty");
    return clinic;
}

MachineMeasurements read_clinic_file(const Path& path) {
    return within(text_of(path), [&] {
        const std::string bytes = read_file(path, 4 * mebibyte);
        MachineMeasurements clinic = clinic_file_of(Node::parse(decoded_text(bytes)), path.parent_path());
        clinic.inputs.insert(clinic.inputs.begin(), {text_of(path.filename()), hash_bytes(bytes.data(), bytes.size())});
        return clinic;
    });
}

}  // namespace bitdose::clinic
