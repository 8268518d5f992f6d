#include "clinic/io/json/json_node.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "clinic/base/text.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_members = 1000;
constexpr std::size_t max_list_items = 1'000'000;
constexpr std::size_t max_json_values = 17'000'000;
constexpr std::size_t max_quoted = 60;

std::string member_key(const std::string& parent, std::string_view name) {
    return (parent.empty() ? "" : parent + ".").append(name.substr(0, max_quoted));
}

/// For what people most often get wrong, which the parser's own words do not make plain.
std::string_view json_advice(std::string_view message) {
    constexpr std::pair<std::string_view, std::string_view> advice[] = {
        {"after backslash", "in a path, write / for each \\"},
        {"'\\u' must be followed", "in a path, write / for each \\"},
        {"unexpected '}'", "a comma may not follow the last member"},
        {"unexpected ']'", "a comma may not follow the last item"},
        {"unexpected end of input", "the file is empty or cut short"},
        {"\xe2'", "quotation marks must be straight, not curly"}};
    for (const auto& [sign, words] : advice) {
        if (message.find(sign) != std::string_view::npos) return words;
    }
    return {};
}

/// Finds what the parser would let pass in silence, before a document is built.
class StructureCheck : public nlohmann::json_sax<Json> {
public:
    bool null() override { return begin_value(); }
    bool boolean(bool /*value*/) override { return begin_value(); }
    bool number_integer(number_integer_t /*value*/) override { return begin_value(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return begin_value(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return begin_value(); }
    bool string(string_t& /*value*/) override { return begin_value(); }
    bool binary(binary_t& /*value*/) override { return begin_value(); }
    bool start_object(std::size_t /*count*/) override { return enter(false); }
    bool start_array(std::size_t /*count*/) override { return enter(true); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        Level& level = levels_.back();
        level.name = name;
        if (!level.names.insert(name).second) refuse("{}: the key is repeated", place());
        if (level.names.size() > max_members) refuse("{}: more than {} keys in one object", place(), max_members);
        return true;
    }

    bool parse_error(std::size_t /*byte*/, const std::string& /*token*/, const Json::exception& error) override {
        const std::string_view message = error.what();
        const std::string key = place();
        const std::string_view advice = json_advice(message);
        refuse("{}not valid JSON{}: {}", key.empty() ? "" : "near " + key + ": ",
               advice.empty() ? "" : fmt::format(" ({})", advice), message.substr(message.find(' ') + 1));
    }

private:
    struct Level {
        bool is_list = false;
        std::size_t count = 0;
        std::string name;
        std::set<std::string> names;
    };

    bool begin_value() {
        if (++value_count_ > max_json_values) refuse("holds more than the limit of {} values", max_json_values);
        if (!levels_.empty() && ++levels_.back().count > max_list_items) {
            refuse("{}: more than the limit of {} items in a list", place(), max_list_items);
        }
        return true;
    }

    bool enter(bool is_list) {
        begin_value();
        if (levels_.size() == max_depth) refuse("{}: nested more than {} deep", place(), max_depth);
        levels_.emplace_back().is_list = is_list;
        return true;
    }

    bool leave() {
        levels_.pop_back();
        return true;
    }

    [[nodiscard]] std::string place() const {
        std::string key;
        for (const Level& level : levels_) {
            if (level.is_list && level.count > 0) key += fmt::format("[{}]", level.count - 1);
            if (!level.name.empty()) key = member_key(key, level.name);
        }
        return key;
    }

    std::vector<Level> levels_;
    std::size_t value_count_ = 0;
};

std::string description(const Json& value) {
    if (value.is_object()) return "an object";
    if (value.is_array()) return fmt::format("a list of {}", value.size());
    return value.dump(-1, ' ', true, Json::error_handler_t::replace).substr(0, max_quoted);
}

}  // namespace

Node Node::parse(std::string_view text) {
    refuse_unless_text(text);
    StructureCheck check;
    Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
    return {std::make_shared<const Json>(Json::parse(text, nullptr, true, true)), ""};
}

Node Node::of(Json value) { return {std::make_shared<Json>(std::move(value)), ""}; }

Node Node::with(std::string_view name, std::string_view value) const {
    auto copy = std::make_shared<Json>(*value_);
    (*copy)[std::string(name)] = Json::accept(value) ? parse(value).json() : Json(value);
    return {std::move(copy), key_};
}

bool Node::is_list() const { return value_->is_array(); }

bool Node::is_object() const { return value_->is_object(); }

bool Node::is_text() const { return value_->is_string(); }

std::optional<Node> Node::find(std::string_view name) const {
    expect(value_->is_object(), "an object");
    const auto member = value_->find(std::string(name));
    if (member == value_->end()) return std::nullopt;
    return Node({value_, &*member}, member_key(key_, name));
}

Node Node::at(std::string_view name) const {
    if (auto member = find(name)) return *std::move(member);
    refuse_key(member_key(key_, name), "the key is missing");
}

Words Node::names() const {
    expect(value_->is_object(), "an object");
    Words found;
    for (const auto& member : value_->get_ref<const Json::object_t&>()) found.emplace_back(member.first);
    return found;
}

void Node::allow_only(const Words& known) const {
    for (const std::string_view name : names()) {
        if (std::find(known.begin(), known.end(), name) == known.end()) {
            at(name).refuse("unknown key; {}", suggestion(name, known));
        }
    }
}

void Node::forbid(const Words& others, std::string_view chosen) const {
    for (const std::string_view name : others) {
        if (name != chosen && has(name)) at(name).refuse("does not go with \"{}\"", chosen);
    }
}

std::vector<Node> Node::items() const {
    expect(value_->is_array(), "a list");
    std::vector<Node> nodes;
    nodes.reserve(value_->size());
    for (const Json& item : *value_) nodes.push_back({{value_, &item}, fmt::format("{}[{}]", key_, nodes.size())});
    return nodes;
}

std::vector<Node> Node::items(std::size_t count) const {
    if (!value_->is_array() || value_->size() != count) expect(false, fmt::format("a list of {}", count));
    return items();
}

double Node::number() const {
    expect(value_->is_number(), "a number");
    return value_->get<double>();
}

double Node::positive() const {
    expect(number() > 0, "a number above 0");
    return number();
}

double Node::between(double least, double most) const {
    const double value = number();
    if (value < least || value > most) refuse("must be from {} to {}, not {}", least, most, value);
    return value;
}

std::uint64_t Node::whole(std::uint64_t least, std::uint64_t most) const {
    constexpr double exact_up_to = 0x1p53;
    const double value = value_->is_number() ? number() : -1;
    const bool is_whole = value >= 0 && value <= exact_up_to && std::floor(value) == value;
    if (value_->is_number_unsigned() || is_whole) {
        const auto count = value_->get<std::uint64_t>();
        if (count >= least && count <= most) return count;
    }
    refuse("expected a whole number from {} to {}, not {}", least, most, description(*value_));
}

bool Node::boolean() const {
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

const std::string& Node::text() const {
    expect(value_->is_string(), "text in quotes");
    const auto& value = value_->get_ref<const std::string&>();
    expect(value.find('\0') == std::string::npos, "text without a NUL");
    return value;
}

std::size_t Node::choice(const Words& options) const {
    const std::string word = caseless(text());
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (lower_case(options[i]) == word) return i;
    }
    refuse("{} is unknown; {}", description(*value_), suggestion(word, options));
}

std::vector<double> Node::numbers() const {
    std::vector<double> values;
    for (const Node& item : items()) values.push_back(item.number());
    return values;
}

void Node::refuse_key(const std::string& key, const std::string& problem) { throw BadInput(key, problem); }

void Node::expect(bool holds, std::string_view kind) const {
    if (!holds) refuse("expected {}, not {}", kind, description(*value_));
}

}  // namespace bitdose::clinic
