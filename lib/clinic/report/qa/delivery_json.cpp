#include "clinic/report/qa/delivery_json.hpp"

#include <nlohmann/json.hpp>

#include "clinic/qa/delivery/delivery_findings.hpp"

namespace bitdose::clinic {
namespace {

Json axis_json(const std::optional<AxisFigures>& figures) {
    if (!figures) return {};
    Json json{{"rms", figures->rms}, {"mean", figures->mean}, {"largest", figures->largest}};
    if (!figures->name.empty()) json["name"] = figures->name;
    return json;
}

Json percent_json(const Estimate& percent) { return {{"value", percent.value}, {"sigma", percent.sigma}}; }

Json given_json(const GivenBeam& beam) {
    const MachineErrors& errors = beam.errors;
    Json banks = Json::array();
    for (const std::optional<double>& offset_mm : errors.banks_mm)
        banks.push_back(offset_mm ? Json(*offset_mm) : Json());
    return {{"logs", beam.logs},
            {"planned_mu", beam.planned_mu},
            {"delivered_mu", beam.has_monitor_units ? Json(beam.given_mu) : Json()},
            {"delivered_percent", 100 * beam.given_mu / beam.planned_mu},
            {"pace_mu", beam.has_monitor_units ? axis_json(beam.pace_mu) : Json()},
            {"leaves_mm", axis_json(errors.leaves)},
            {"worst_leaf_mm", axis_json(errors.worst_leaf)},
            {"banks_mm", banks},
            {"worst_jaw_mm", axis_json(errors.worst_jaw)},
            {"gantry_deg", axis_json(errors.gantry)},
            {"collimator_deg", axis_json(errors.collimator)},
            {"couch_deg", axis_json(errors.couch)}};
}

Json beam_delivery_json(const BeamDelivery& beam) {
    Json json{{"number", beam.number}, {"name", beam.name}, {"fraction_group", beam.fraction_group}};
    json.update(given_json(beam.sum));
    json["dose_percent"] = beam.dose_percent ? percent_json(*beam.dose_percent) : Json();
    json["leaf_rms_mm"] = beam.leaf_rms_mm;
    json["fractions"] = Json::array();
    for (const GivenBeam& fraction : beam.fractions) {
        json["fractions"].push_back(given_json(fraction));
        json["fractions"].back()["fraction"] = fraction.fraction;
    }
    return json;
}

}  // namespace

Json delivery_json(const Findings& findings) {
    if (!findings.delivery) return {};
    const DeliveryFindings& delivery = *findings.delivery;
    const std::optional<OwnDoseFindings>& own = delivery.own_dose;
    Json json{{"fractions", findings.fractions},
              {"planned_fractions", delivery.planned_fractions},
              {"compared_with", own ? "bitdose" : "planning system"},
              {"high_dose_percent", own ? percent_json(own->high_dose_percent) : Json()},
              {"difference_noise_percent", own ? Json(own->noise_percent) : Json()},
              {"sentences", delivery.sentences},
              {"logs", Json::array()},
              {"beams", Json::array()}};
    for (const LogFacts& log : delivery.logs)
        json["logs"].push_back(
            {{"file", log.file}, {"format", log.format}, {"time", log.time.empty() ? Json() : Json(log.time)}});
    for (const BeamDelivery& beam : delivery.beams) json["beams"].push_back(beam_delivery_json(beam));
    return json;
}

}  // namespace bitdose::clinic
