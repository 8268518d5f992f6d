#include "clinic/io/job/channels_key.hpp"

#include <nlohmann/json.hpp>

#include "clinic/io/job/geometry_keys.hpp"

namespace bitdose::clinic {
namespace {

constexpr double most_thinning_percent = 10;
constexpr std::size_t max_mask_structures = 1000;

const Words channel_kinds{"source", "beam", "control_point", "beamlet"};  // in the order of ChannelKind

ChannelKind read_channel_kind(const Node& node) { return static_cast<ChannelKind>(node.choice(channel_kinds)); }

void read_scoring_keys(Channels& channels, const Node& key) {
    if (const auto merged = key.find("merged_voxels")) {
        const std::vector<Node> counts = merged->is_list() ? merged->items(3) : std::vector(3, *merged);
        for (std::size_t i = 0; i < 3; ++i) channels.merged_voxels[i] = counts[i].whole(1, max_voxels_along_axis);
    }
    if (const auto structures = key.find("structures")) {
        const std::vector<Node> names = structures->is_list() ? structures->items() : std::vector{*structures};
        if (names.empty() || names.size() > max_mask_structures)
            structures->refuse("expected 1 to {} names", max_mask_structures);
        channels.structures.clear();
        for (const Node& name : names) channels.structures.push_back(name.text());
    }
    if (const auto box = key.find("box")) {
        box->allow_only({"min_mm", "max_mm"});
        channels.box = read_extent(*box);
    }
}

}  // namespace

std::optional<Channels> with_channels_of(const Node& key, Channels channels) {
    if (key.json() == false) return std::nullopt;
    if (key.is_text()) channels.by = read_channel_kind(key);
    if (key.is_text() || key.json() == true) return channels;
    key.allow_only(
        {"by", "even_histories", "shared_random_numbers", "thinning_percent", "merged_voxels", "structures", "box"});
    if (const auto by = key.find("by")) channels.by = read_channel_kind(*by);
    if (const auto even = key.find("even_histories")) channels.has_even_histories = even->boolean();
    if (const auto shared = key.find("shared_random_numbers")) channels.shares_random_numbers = shared->boolean();
    if (const auto thinning = key.find("thinning_percent"))
        channels.thinning_percent = thinning->between(0, most_thinning_percent);
    read_scoring_keys(channels, key);
    return channels;
}

Json channels_key_of(const Channels& channels) {
    Json key = Json::object();
    if (channels.by) key["by"] = channel_kinds[static_cast<std::size_t>(*channels.by)];
    if (channels.has_even_histories) key["even_histories"] = *channels.has_even_histories;
    if (channels.shares_random_numbers) key["shared_random_numbers"] = true;
    if (channels.thinning_percent) key["thinning_percent"] = *channels.thinning_percent;
    if (channels.merged_voxels != Channels{}.merged_voxels) key["merged_voxels"] = channels.merged_voxels;
    if (!channels.structures.empty()) key["structures"] = channels.structures;
    if (channels.box) key["box"] = {{"min_mm", channels.box->min_mm}, {"max_mm", channels.box->max_mm}};
    return key;
}

}  // namespace bitdose::clinic
