#include "clinic/io/machine/machine_file.hpp"

#include <nlohmann/json.hpp>

#include "clinic/base/text.hpp"
#include "clinic/io/json/json_text.hpp"
#include "clinic/io/machine/generic_files.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::uint64_t max_machine_bytes = 32 * mebibyte;
constexpr const char* first_generics_folder = "0.2.0/";

void add_generic_wedges(Json& beam, const std::string& prefix) {
    if (beam["radiation"] != "photon" || beam.value("is_filter_free", false)) return;
    for (const GenericFile& file : generic_files()) {
        if (!file.name.starts_with("wedges/" + prefix)) continue;
        const Json keys = within(file.name, [&] { return Node::parse(file.text).json(); });
        if (keys.value("nominal_energy", beam["nominal_energy"]) == beam["nominal_energy"]) beam.update(keys);
    }
}

/// generic/README.md describes the keys that stand for "beams".
Json generic_beams(const std::string& folder, const Node& recipe) {
    Json beams = Json::array();
    for (const Node& prefix : recipe.at("beam_prefixes").items()) {
        for (const GenericFile& file : generic_files()) {
            if (!file.name.starts_with(folder + "beams/" + prefix.text())) continue;
            Json& beam = beams.emplace_back(within(file.name, [&] { return Node::parse(file.text).json(); }));
            if (beam["radiation"] == "photon" && recipe.has("photon_keys"))
                beam.update(recipe.at("photon_keys").json());
            if (beam["radiation"] == "photon" && recipe.has("photon_note"))
                beam["notes"].push_back(recipe.at("photon_note").text());
            if (const auto wedges = recipe.find("wedge_prefix")) add_generic_wedges(beam, wedges->text());
        }
    }
    return beams;
}

Node generic_recipe(std::string_view name) {
    const auto read = [](std::string_view file) {
        const auto found = std::ranges::find(generic_files(), file, &GenericFile::name);
        if (found == generic_files().end()) refuse("is later than the record");
        return Node::parse(found->text);
    };
    Node own = read(name);
    if (!own.has("like")) return own;
    Json keys = read(own.at("like").text()).json();
    keys.merge_patch(own.json());
    return Node::of(std::move(keys));
}

Machine generic_machine(const std::string& folder, const std::string& name) {
    const Node recipe = generic_recipe(folder + name);
    const Json document{{"format", machine_format},
                        {"version", machine_format_version},
                        {"name", name},
                        {"is_generic", true},
                        {"collimators", recipe.at("collimators").json()},
                        {"beams", generic_beams(folder, recipe)}};
    Machine machine = parse_machine(document.dump());
    std::ranges::stable_sort(machine.beams, {}, [](const BeamModel& model) {
        return std::tuple{model.radiation, model.is_filter_free, model.nominal_energy, model.fluence_mode};
    });
    return machine;
}

}  // namespace

const Words& generic_machine_names() {
    static const Words names = [] {
        Words found;
        for (const GenericFile& file : generic_files()) {
            if (file.name.find('/') == std::string_view::npos) found.push_back(file.name);
        }
        return found;
    }();
    return names;
}

bool is_generic_machine_name(std::string_view name) {
    return std::ranges::count(generic_machine_names(), lower_case(name)) > 0;
}

Machine open_machine(std::string_view name_or_path) {
    Inputs unrecorded;
    return open_machine(name_or_path, unrecorded);
}

Machine open_machine(std::string_view name_or_path, Inputs& inputs) {
    return within(name_or_path, [&] {
        if (is_generic_machine_name(name_or_path))
            return generic_machine(inputs.generics == GenericModels::first ? first_generics_folder : "",
                                   lower_case(name_or_path));
        const Path path = inputs.folder / path_of(name_or_path);
        if (std::error_code ignored; !path.has_extension() && !std::filesystem::is_regular_file(path, ignored)) {
            refuse("is neither a file nor a generic machine; {}", suggestion(name_or_path, generic_machine_names()));
        }
        return parse_machine(inputs.read_text("source.machine", path_of(name_or_path), max_machine_bytes));
    });
}

Machine read_machine_key(const Node& key, Inputs& inputs) {
    const std::string text = key.is_object() ? laid_out(key.json(), 0) : key.text();
    return within(key.key(), [&] { return key.is_object() ? parse_machine(text) : open_machine(text, inputs); });
}

}  // namespace bitdose::clinic
