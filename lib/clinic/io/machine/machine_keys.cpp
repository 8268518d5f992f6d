// Reading a machine file, by the lists of machine_fields.hpp.
#include <algorithm>

#include "bitdose/source.h"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/machine_fields.hpp"
#include "clinic/domain/machine/machine_rules.hpp"
#include "clinic/io/json/json_text.hpp"
#include "clinic/io/machine/machine_file.hpp"

namespace bitdose::clinic {
namespace {

/// From runs of [count, width], centred on the axis.
std::vector<double> boundaries_of_pairs(const Node& runs) {
    constexpr auto max_leaf_pairs = static_cast<std::size_t>(limits::leaf_pairs.most);
    std::vector<double> boundaries_mm{0};
    for (const Node& run : runs.items()) {
        const std::vector<Node> items = run.items(2);
        const std::uint64_t count = items[0].whole(1, max_leaf_pairs);
        for (std::uint64_t i = 0; i < count; ++i) boundaries_mm.push_back(boundaries_mm.back() + items[1].positive());
        if (boundaries_mm.size() > max_leaf_pairs + 1) runs.refuse("more than the limit of {} pairs", max_leaf_pairs);
    }
    if (boundaries_mm.size() < 2) runs.refuse("is empty");
    const double half_mm = boundaries_mm.back() / 2;
    for (double& boundary_mm : boundaries_mm) boundary_mm -= half_mm;
    return boundaries_mm;
}

void require_key(const Node& node, std::string_view name) { std::ignore = node.at(name); }

/// The keys that a file may have beside a struct's own.
template <class Struct>
Words further_keys() {
    if constexpr (std::is_same_v<Struct, Machine>) return {"$schema", "format", "version"};
    if constexpr (std::is_same_v<Struct, LeafLayer>) return {"pairs"};
    if constexpr (std::is_same_v<Struct, Emitter>) return {"energy_mev", "energy_sigma_mev"};
    return {};
}

// What the lists cannot say, once a struct's fields have been read.

void complete(auto& /*value*/, const Node& /*node*/) {}

void complete(LeafLayer& layer, const Node& node) {
    if (node.has("boundaries_mm")) return node.forbid({"pairs"}, "boundaries_mm");
    layer.boundaries_mm = boundaries_of_pairs(node.at(node.has("pairs") ? "pairs" : "boundaries_mm"));
}

void complete(Collimators& collimators, const Node& node) {
    node.blame({}, [&] { check_collimators(collimators); });
}

void complete(Couch& couch, const Node& node) {
    if (2 * couch.shell_mm >= couch.thickness_mm) node.at("shell_mm").refuse("must be under half of thickness_mm");
}

void complete(BeamModel& model, const Node& node) {
    const bool is_electron = model.radiation == Radiation::electron;
    node.forbid({is_electron ? "is_filter_free" : "applicator"}, is_electron ? "electron" : "photon");
    if (is_electron) require_key(node, "applicator");
    model.fluence_mode = upper_case(trimmed(model.fluence_mode));
    if (model.fluence_mode == "STANDARD" || model.fluence_mode.find("FFF") != std::string::npos)
        node.at("fluence_mode").refuse(R"(is for other modes than the standard one and that of "is_filter_free")");
    if (!is_electron) node.forbid({"other_applicators"}, "photon");
    for (Emitter& emitter : model.emitters) emitter.fluence_per_mm2_mu *= model.calibration.gy_per_mu;
    if (!node.has("has_failed_commissioning")) {  // release 0.2.0 said so in a note alone
        model.has_failed_commissioning = std::ranges::any_of(
            model.notes, [](const std::string& note) { return note.starts_with(failed_commissioning_note); });
    }
}

void complete(Machine& machine, const Node& node) {
    if (trimmed(machine.name).empty()) node.at("name").refuse("is empty");
    const std::vector<Node> items = node.at("beams").items();
    for (std::size_t i = 0; i < items.size(); ++i) {
        const BeamModel& model = machine.beams[i];
        if (!model.applicator && !machine.collimators.layers.empty()) require_key(items[i], "leaf_density_g_cm3");
        items[i].blame({}, [&] { check_beam_model(model, machine.collimators); });
        if (repeats_an_applicator(model)) items[i].at("other_applicators").refuse("repeats a size or a name");
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            if (are_alike(machine.beams[earlier], model))
                items[i].refuse("is a second model of {}", name_of(kind_of(machine.beams[earlier])));
        }
    }
}

/// Reads one value of any type that the lists hold.
struct ValueReader {
    Range range{};
    Range count{};

    void read(double& value, const Node& node) const { value = node.between(range.least, range.most); }
    static void read(bool& value, const Node& node) { value = node.boolean(); }
    static void read(std::string& value, const Node& node) { value = node.text(); }
    static void read(Radiation& value, const Node& node) {
        value = static_cast<Radiation>(node.choice({"photon", "electron"}));
    }
    static void read(ScatterOrigin& value, const Node& node) {
        value = static_cast<ScatterOrigin>(node.choice({"scraper", "edge", "metal"}));
    }
    static void read(std::int32_t& particle, const Node& node) {
        particle = node.choice({"electron", "photon"}) == 0 ? BITDOSE_ELECTRON : BITDOSE_PHOTON;
    }

    template <class Item, std::size_t size>
    void read(std::array<Item, size>& values, const Node& node) const {
        const std::vector<Node> items = node.items(size);
        for (std::size_t i = 0; i < size; ++i) read(values[i], items[i]);
    }

    template <class Item>
    void read(std::vector<Item>& values, const Node& node) const {
        const std::vector<Node> items = node.items();
        if (!count.holds(static_cast<double>(items.size())))
            node.refuse("must hold from {} to {}", count.least, count.most);
        for (const Node& item : items) read(values.emplace_back(), item);
    }

    template <class Item>
    void read(std::optional<Item>& value, const Node& node) const {
        read(value.emplace(), node);
    }

    template <HasFields Struct>
    static void read(Struct& object, const Node& node) {
        Words known = further_keys<Struct>();
        for_each_field<Struct>([&](const auto& key) { known.push_back(key.name); });
        node.allow_only(known);
        read_fields(object, node);
        complete(object, node);
    }

    template <HasFields Struct>
    static void read_fields(Struct& object, const Node& node) {
        for_each_field<Struct>([&](const auto& key) {
            auto& value = object.*key.member;
            if constexpr (std::is_same_v<decltype(value), Spectrum&>) {
                read_fields(value, holder_of_spectrum(node));
            } else if (key.presence == Presence::required || node.has(key.name)) {
                ValueReader{key.range, key.count}.read(value, node.at(key.name));
            }
        });
    }

    static Node holder_of_spectrum(const Node& emitter) {
        const std::optional<Node> bins = emitter.find("spectrum");
        if (!bins) {
            require_key(emitter, "energy_mev");
            return emitter;
        }
        emitter.forbid(further_keys<Emitter>(), "spectrum");
        bins->allow_only({"edges_mev", "weights"});
        require_key(*bins, "edges_mev");
        return *bins;
    }
};

}  // namespace

Collimators read_collimators(const Node& node) {
    Collimators collimators;
    ValueReader::read(collimators, node);
    return collimators;
}

Couch read_couch(const Node& node) {
    Couch couch;
    ValueReader::read(couch, node);
    return couch;
}

DynamicWedgeTable read_dynamic_wedge(const Node& node) {
    DynamicWedgeTable table;
    ValueReader::read(table, node);
    return table;
}

Machine parse_machine(std::string_view text) {
    const Node document = Node::parse(text);
    if (!document.has("format") || document.at("format").text() != machine_format) {
        refuse("is not a machine file, whose \"format\" is \"{}\"", machine_format);
    }
    check_version(document.at("version"), machine_format_version);
    Machine machine;
    ValueReader::read(machine, document);
    return machine;
}

}  // namespace bitdose::clinic
