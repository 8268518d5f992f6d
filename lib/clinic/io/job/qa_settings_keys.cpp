#include "clinic/io/job/qa_settings_keys.hpp"

#include <nlohmann/json.hpp>

#include "clinic/base/absolute_path.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/plan/machine_choice.hpp"
#include "clinic/io/job/curve_key.hpp"
#include "clinic/io/job/plan_key.hpp"
#include "clinic/io/job/settings_keys.hpp"
#include "clinic/io/job/structure_keys.hpp"
#include "clinic/io/json/json_text.hpp"
#include "clinic/io/machine/machine_file.hpp"

namespace bitdose::clinic {
namespace {

constexpr double usual_uncertainty_percent = 1;
constexpr double least_water_mm = 10;
constexpr double most_water_mm = 1000;

/// The keys of a tolerance and of its action limit.
struct LimitKeys {
    Limits QaLimits::*limits;
    const char* tolerance;
    const char* action;
    double least;
    double most;
    Limits QaLimits::*leader = nullptr;  ///< by default it keeps its distance from that tolerance
};

constexpr std::array limit_keys{
    LimitKeys{&QaLimits::gamma_rate, "pass_percent", "pass_action_percent", 1, 100},
    LimitKeys{&QaLimits::structure_gamma_rate, "structure_pass_percent", "structure_pass_action_percent", 0, 100,
              &QaLimits::gamma_rate},
    LimitKeys{&QaLimits::mean_dose, "mean_dose_percent", "mean_dose_action_percent", 0.01, 100},
    LimitKeys{&QaLimits::low_dose, "low_dose_percent", "low_dose_action_percent", 0.01, 1000, &QaLimits::mean_dose},
    LimitKeys{&QaLimits::volume_dose, "volume_dose_percent", "volume_dose_action_percent", 0.01, 1000,
              &QaLimits::mean_dose},
    LimitKeys{&QaLimits::beam_dose, "beam_dose_percent", "beam_dose_action_percent", 0.01, 1000, &QaLimits::mean_dose},
    LimitKeys{&QaLimits::region_dose, "region_dose_percent", "region_dose_action_percent", 0.01, 1000,
              &QaLimits::mean_dose},
    LimitKeys{&QaLimits::shift_mm, "shift_mm", "shift_action_mm", 0.1, 1000},
    LimitKeys{&QaLimits::turn_deg, "turn_deg", "turn_action_deg", 0.1, 360},
    LimitKeys{&QaLimits::leaf_mm, "leaf_mm", "leaf_action_mm", 0.01, 1000},
    LimitKeys{&QaLimits::bank_mm, "bank_mm", "bank_action_mm", 0.01, 1000},
    LimitKeys{&QaLimits::jaw_mm, "jaw_mm", "jaw_action_mm", 0.01, 1000},
    LimitKeys{&QaLimits::angle_deg, "angle_deg", "angle_action_deg", 0.01, 360},
    LimitKeys{&QaLimits::monitor_units, "monitor_units_percent", "monitor_units_action_percent", 0.01, 50},
    LimitKeys{&QaLimits::delivered_dose, "delivered_dose_percent", "delivered_dose_action_percent", 0.01, 100}};

Words clinic_keys() {
    Words keys{"dose_to",
               "density_curve",
               "metal",
               "body",
               "overrides",
               "couch",
               "couch_gap_mm",
               "voxel_mm",
               "gamma_percent",
               "gamma_mm",
               "gamma_local",
               "threshold_percent",
               "blur_mm",
               "goals",
               "causes",
               "high_dose_percent",
               "point_doses",
               "beam_doses",
               "slices",
               "paper",
               "uncertainty_percent",
               "histories",
               "seed",
               "variance_reduction"};
    for (const LimitKeys& pair : limit_keys) keys.insert(keys.end(), {pair.tolerance, pair.action});
    return keys;
}

Words all_qa_keys() {
    Words keys = clinic_keys();
    keys.insert(keys.end(), {"settings", "machine", "override", "plan", "added_plan", "dose", "fraction_group",
                             "fractions", "beams", "phantom", "ssd_mm", "threads", "log"});
    return keys;
}

QaLimits read_limits(const Node& keys) {
    QaLimits limits;
    const auto read = [&](double& value, std::string_view name, double least, double most) {
        if (const auto node = keys.find(name)) value = node->between(least, most);
    };
    read(limits.gamma.dose_percent, "gamma_percent", 0.1, 100);
    read(limits.gamma.distance_mm, "gamma_mm", 0.1, 10);
    read(limits.gamma.threshold_percent, "threshold_percent", 1, 99);
    for (const LimitKeys& pair : limit_keys) {
        Limits& one = limits.*pair.limits;
        const double margin = one.action - one.tolerance;
        if (pair.leader != nullptr) {
            const double change = (limits.*pair.leader).tolerance - (QaLimits().*pair.leader).tolerance;
            one.tolerance = std::max(pair.least, one.tolerance + change);
        }
        read(one.tolerance, pair.tolerance, pair.least, pair.most);
        one.action = std::max(0.0, one.tolerance + margin);
        read(one.action, pair.action, 0, pair.most);
    }
    read(limits.blur_mm, "blur_mm", 0, 5);
    read(limits.high_dose_percent, "high_dose_percent", 10, 99);
    if (const auto local = keys.find("gamma_local")) limits.gamma.local = local->boolean();
    return limits;
}

/// The two keys of a pair may be set one after the other, so this waits for all.
void check_action_limits(const QaLimits& limits) {
    for (const LimitKeys& pair : limit_keys) {
        const Limits usual = QaLimits().*pair.limits;
        const Limits given = limits.*pair.limits;
        if ((given.action - given.tolerance) * (usual.action - usual.tolerance) >= 0) continue;
        refuse(R"(the setting "{}" is {:g}, which is stricter than its tolerance, the setting "{}", of {:g})",
               pair.action, given.action, pair.tolerance, given.tolerance);
    }
}

/// For each structure's name, a goal or a list of them.
std::vector<DoseGoal> read_goals(const Node& node) {
    std::vector<DoseGoal> goals;
    for (const std::string_view name : node.names()) {
        const Node given = node.at(name);
        for (const Node& goal : given.is_text() ? std::vector{given} : given.items()) {
            const std::string text = goal.text();
            const std::string fault = fault_of([&] { goals.push_back(parse_dose_goal(name, text)); });
            if (!fault.empty()) goal.refuse("{}", fault);
        }
    }
    return goals;
}

/// Low enough for gamma to tell. Noise is about twice as large a share of the local dose as of the high dose.
double uncertainty_percent_for(const GammaCriteria& gamma) {
    return std::min(usual_uncertainty_percent, gamma.dose_percent / (gamma.local ? 4 : 2));
}

/// "water", "300" or "300x200x400".
WaterBox read_water_box(const Node& node) {
    const std::string whole = lower_case(node.text());
    if (whole == "water") return {};
    std::vector<double> sides_mm;
    for (const std::string& side : parts_between(whole, "x"))
        sides_mm.push_back(parse_number(trimmed(side)).value_or(0));
    if (sides_mm.size() == 1) sides_mm.resize(3, sides_mm[0]);
    const auto is_side = [](double side_mm) { return side_mm >= least_water_mm && side_mm <= most_water_mm; };
    if (sides_mm.size() != 3 || !std::ranges::all_of(sides_mm, is_side)) {
        node.refuse("expected \"water\", or sides of {} to {} mm such as 300 or 300x200x400, not \"{:.40}\"",
                    least_water_mm, most_water_mm, node.text());
    }
    return {{sides_mm[0], sides_mm[1], sides_mm[2]}, std::nullopt};
}

void read_case_keys(QaSettings& settings, const Node& keys) {
    if (const auto plan = keys.find("plan"); plan && !plan->text().empty()) settings.plans = {plan->text()};
    if (const auto dose = keys.find("dose")) settings.dose = dose->text();
    settings.beams = read_beam_choice(keys);
    if (const auto phantom = keys.find("phantom")) settings.water = read_water_box(*phantom);
    if (const auto ssd = keys.find("ssd_mm")) {
        const double ssd_mm = ssd->between(500, 5000);
        if (settings.water) settings.water->ssd_mm = ssd_mm;
    }
}

QaSettings read_qa_keys(const Node& keys) {
    QaSettings settings;
    settings.limits = read_limits(keys);
    if (const auto goals = keys.find("goals")) settings.goals = read_goals(*goals);
    settings.run = with_settings_of(keys);
    if (!keys.has("histories") && !keys.has("uncertainty_percent"))
        settings.run.uncertainty_percent = uncertainty_percent_for(settings.limits.gamma);
    settings.structures = read_structure_keys(keys, MaterialCatalogue());
    if (const auto curve = keys.find("density_curve")) settings.curve = read_curve_key(*curve);
    if (const auto metal = keys.find("metal")) settings.metal = read_metal_key(*metal, MaterialCatalogue());
    if (const auto size = keys.find("voxel_mm")) settings.voxel_mm = size->between(0.2, 20);
    if (const auto wanted = keys.find("point_doses")) settings.has_point_doses = wanted->boolean();
    if (const auto wanted = keys.find("causes")) settings.seeks_causes = wanted->boolean();
    if (const auto wanted = keys.find("beam_doses")) settings.writes_beam_doses = wanted->boolean();
    if (const auto wanted = keys.find("slices")) settings.writes_slices = wanted->boolean();
    if (const auto paper = keys.find("paper")) settings.has_letter_paper = paper->choice({"a4", "letter"}) == 1;
    if (const auto threads = keys.find("threads"))
        settings.threads = static_cast<std::uint32_t>(threads->whole(0, 65536));
    read_case_keys(settings, keys);
    return settings;
}

Node with_curve_from(const Node& keys, const Path& folder) {
    const auto curve = keys.find("density_curve");
    CurveChoice choice = curve ? read_curve_key(*curve) : CurveChoice{};
    if (choice.file.empty()) return keys;
    choice.file = absolute_path(folder / choice.file);
    return keys.with("density_curve", one_line(curve_key_of(choice)));
}

Node read_settings_file(const Path& path) {
    const Node file = Node::parse(read_text_file(path, mebibyte));
    if (const auto version = file.find("version")) check_version(*version, qa_settings_version);
    Words known = clinic_keys();
    known.insert(known.end(), {"$schema", "version", "description"});
    file.allow_only(known);
    read_qa_keys(file);
    return with_curve_from(file, path.parent_path());
}

/// `assignment` is NAME=VALUE.
Node with_override(const Node& keys, std::string_view assignment) {
    const std::size_t sign = assignment.rfind('=');
    if (sign == std::string_view::npos) refuse("override: expected NAME=DENSITY, not \"{}\"", assignment);
    const Node overrides = keys.find("overrides").value_or(Node::parse("{}"));
    return keys.with(
        "overrides",
        laid_out(overrides.with(trimmed(assignment.substr(0, sign)), assignment.substr(sign + 1)).json(), 0));
}

/// `given` is a machine, or NAME=MACHINE.
OfferedMachine offered_machine(std::string_view given) {
    std::error_code ignored;
    const std::size_t sign =
        std::filesystem::exists(path_of(given), ignored) ? std::string_view::npos : given.find('=');
    const bool has_name = sign != std::string_view::npos;
    const std::string source(has_name ? trimmed(given.substr(sign + 1)) : given);
    Inputs inputs;
    OfferedMachine offer{std::make_shared<const Machine>(open_machine(source, inputs)), source};
    for (const Input& file : inputs.files) offer.files.push_back({file.key, absolute_path(file.path), file.hash});
    return has_name ? offered_for(offer, std::string(trimmed(given.substr(0, sign)))) : offer;
}

Node with_qa_key(const Node& keys, std::string_view key, std::string_view value) {
    if (key == "override") return with_override(keys, value);
    if (key == "beams" && !value.starts_with('[')) return keys.with(key, fmt::format("[{}]", value));
    const bool is_text = key == "plan" || key == "dose" || key == "body" || key == "phantom";
    return with_curve_from(keys.with(key, is_text ? one_line(Json(value)) : std::string(value)), {});
}

}  // namespace

void QaSettingsSource::set(std::string_view key, std::string_view value) {
    const Words keys = all_qa_keys();
    if (std::ranges::count(keys, key) == 0) refuse("key: {}", suggestion(key, keys));
    if (key == "settings") {
        file_ = within(value, [&] { return read_settings_file(path_of(value)); });
        path_ = path_of(value);
        return;
    }
    if (key == "machine") return within(key, [&] { add_offer(machines_, offered_machine(value)); });
    if (key == "log" && value.empty()) refuse("log: is empty");
    if (key == "log") return logs_.push_back(std::string(value));
    if (key == "added_plan") return added_plans_.push_back(std::string(value));
    const Node changed = with_qa_key(given_, key, value);
    read_qa_keys(changed);
    given_ = changed;
}

QaSettings QaSettingsSource::settings() const {
    Json keys = file_.json();
    keys.erase("overrides");
    keys.update(given_.json());
    QaSettings settings = read_qa_keys(Node::parse(laid_out(keys, 0)));
    check_action_limits(settings.limits);
    if (keys.contains("ssd_mm") && !settings.water)
        refuse(R"(the setting "ssd_mm" places a water phantom, so it needs the setting "phantom")");
    if (settings.run.most_histories() == 0) refuse("an uncertainty of 0 needs a number of histories");
    StructureChoices clinics = read_structure_keys(file_, MaterialCatalogue());
    for (Override& one : clinics.overrides) {
        one.may_be_absent = true;
        settings.structures.overrides.push_back(one);
    }
    settings.plans.insert(settings.plans.end(), added_plans_.begin(), added_plans_.end());
    settings.machines = machines_;
    settings.logs = logs_;
    settings.file_name = text_of(path_.filename());
    return settings;
}

}  // namespace bitdose::clinic
