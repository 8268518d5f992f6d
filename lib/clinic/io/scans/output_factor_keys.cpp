#include "clinic/io/scans/output_factor_keys.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/io/scans/field_keys.hpp"
#include "clinic/io/scans/output_factor_table.hpp"
#include "clinic/io/scans/preparation.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t max_output_factors = 1000;  ///< of a beam

bool says_held_out(const Node& node) { return node.has("held_out") && node.at("held_out").boolean(); }

std::optional<FieldSides> jaws_key_of(const Node& node) {
    return node.has("jaws_mm") ? std::optional(sides_of(read_rectangle(node.at("jaws_mm")))) : std::nullopt;
}

/// Leaves make it too, if the set's fields are within jaws that hold it.
TankField reference_within(TankField reference, const std::optional<FieldSides>& jaws_mm) {
    const auto [x1, x2, y1, y2] = sides_of(reference);
    if (jaws_mm && (*jaws_mm)[0] <= x1 && x2 <= (*jaws_mm)[1] && (*jaws_mm)[2] <= y1 && y2 <= (*jaws_mm)[3]) {
        reference.jaws_mm = jaws_mm;
    }
    return reference;
}

void read_listed_factors(BeamMeasurements& beam, const Node& node) {
    node.allow_only({"reference_mm", "ssd_mm", "depth_mm", "jaws_mm", "held_out", "factors"});
    const TankField open_reference = read_tank_field(node.at("reference_mm"), node);
    if (clinic_list(node, "factors").empty()) node.at("factors").refuse("is empty");
    for (const Node& item : clinic_list(node, "factors")) {
        item.allow_only({"field_mm", "cone_mm", "ssd_mm", "jaws_mm", "factor", "held_out"});
        const bool is_cone = item.has("cone_mm");
        if (is_cone) item.forbid({"field_mm"}, "cone_mm");
        if (is_cone && item.at("cone_mm").is_list()) item.at("cone_mm").refuse("must be one number, its diameter");
        TankField field = read_tank_field(item.at(is_cone ? "cone_mm" : "field_mm"), item.has("ssd_mm") ? item : node);
        field.is_cone = is_cone;
        const TankField reference = is_cone ? open_reference : reference_within(open_reference, jaws_key_of(node));
        field.jaws_mm = jaws_key_of(item.has("jaws_mm") ? item : node);
        const OutputFactor factor{field, reference, read_reading_depth(node), item.at("factor").between(0.1, 2),
                                  says_held_out(item) || says_held_out(node)};
        if (factor.field != reference) {
            beam.output_factors.push_back(factor);
        } else if (std::abs(factor.factor - 1) > 0.0005) {
            item.at("factor").refuse("must be 1 for the reference field");
        }
    }
}

/// What the keys say replaces what the file says.
OutputFactorTable read_factor_file(const Node& node, const BeamKind& kind, ScanFiles& files,
                                   const std::optional<Wedge>& wedge) {
    OutputFactorLayout layout;
    if (const auto key = node.find("length_unit")) layout.unit_mm = key->choice({"mm", "cm"}) == 0 ? 1 : 10;
    if (const auto key = node.find("column")) layout.column = key->text();
    const std::string name = node.at("file").text();
    OutputFactorTable table = within(node.key(), [&] {
        return within(name, [&] { return parse_output_factor_table(files.text_of_input(name), layout); });
    });
    FileScan& setup = table.setup;
    if (const auto key = node.find("ssd_mm")) setup.ssd_mm = key->between(600, 2000);
    if (node.has("depth_mm")) table.depth_mm = read_reading_depth(node);
    if (const auto key = node.find("energy")) setup.nominal_energy = key->positive();
    if (const auto key = node.find("filter_free")) setup.is_filter_free = key->boolean();
    if (!setup.not_modelled.empty())
        node.refuse("{}: was measured with {}, and not in open fields", name, setup.not_modelled);
    within(node.key() + ": " + name, [&] { check_stated_wedge(setup, wedge); });
    if (const BeamKind own = beam_of_scan(setup, kind); own != kind) {
        node.refuse("{}: is of {}, not of {}; else correct its \"energy\" or \"filter_free\"", name, name_of(own),
                    name_of(kind));
    }
    if (!setup.ssd_mm) node.refuse("{}: has no source-to-surface distance; give \"ssd_mm\"", name);
    if (!(table.depth_mm >= 1 && table.depth_mm <= 400))
        node.refuse("{}: has no depth from 1 to 400 mm; give \"depth_mm\"", name);
    return table;
}

void read_tabled_factors(BeamMeasurements& beam, const BeamKind& kind, const Node& node, ScanFiles& files,
                         const std::optional<Wedge>& wedge) {
    node.allow_only({"file", "reference_mm", "ssd_mm", "depth_mm", "jaws_mm", "held_out", "length_unit", "column",
                     "energy", "filter_free"});
    const OutputFactorTable table = read_factor_file(node, kind, files, wedge);
    const std::string name = node.at("file").text();
    TankField reference = node.has("reference_mm") ? read_rectangle(node.at("reference_mm")) : TankField{{100, 100}};
    reference.ssd_mm = table.setup.ssd_mm.value_or(0);
    if (!table.is_of_cones) reference = reference_within(reference, jaws_key_of(node));

    const auto field_of = [&](const TabledOutput& output) {
        return TankField{.size_mm = output.size_mm,
                         .ssd_mm = reference.ssd_mm,
                         .jaws_mm = jaws_key_of(node),
                         .is_cone = table.is_of_cones};
    };
    const auto own = std::ranges::find(table.outputs, reference, field_of);
    if (own == table.outputs.end() && !node.has("reference_mm")) {
        node.refuse("{}: lacks the field of 100 x 100 mm; give \"reference_mm\", whose factor is 1", name);
    }
    // A wedge stood along the shorter reach. Along X, other jaws made a rectangle than make the modelled one.
    const auto reach_mm = [&](std::size_t axis) {
        return std::ranges::max(table.outputs, {}, [&](const auto& one) { return one.size_mm[axis]; }).size_mm[axis];
    };
    const bool takes_only_squares = wedge && reach_mm(0) < reach_mm(1);
    if (takes_only_squares)
        beam.warnings.push_back(name + ": the wedge stood along X, so only the square fields are taken.");
    for (const TabledOutput& output : table.outputs) {
        if (takes_only_squares && output.size_mm[0] != output.size_mm[1]) continue;
        const double factor = output.reading / (own == table.outputs.end() ? 1 : own->reading);
        within(fmt::format("{}: {}, line {}", node.key(), name, output.line), [&] {
            for (const TankField& field : {field_of(output), reference}) check_tank_field(field);
            if (!(factor >= 0.1 && factor <= 2)) refuse("the factor of {:g} is not from 0.1 to 2", factor);
        });
        if (field_of(output) == reference) continue;
        beam.output_factors.push_back(
            {field_of(output), reference, table.depth_mm.value_or(0), factor, says_held_out(node)});
    }
}

}  // namespace

void read_output_factors(BeamMeasurements& beam, const BeamKind& kind, const Node& node, ScanFiles& files,
                         const std::optional<Wedge>& wedge) {
    for (const Node& set : node.is_list() ? node.items() : std::vector{node}) {
        if (set.has("file")) {
            read_tabled_factors(beam, kind, set, files, wedge);
        } else {
            read_listed_factors(beam, set);
        }
        if (beam.output_factors.size() > max_output_factors)
            node.refuse("passes the limit of {} factors", max_output_factors);
    }
}

}  // namespace bitdose::clinic
