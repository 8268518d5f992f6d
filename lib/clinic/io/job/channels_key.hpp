// A job's "channels".
#pragma once

#include <optional>

#include "clinic/domain/channels.hpp"
#include "clinic/io/json/json_node.hpp"

namespace bitdose::clinic {

/// Changes what `key` says of `channels`. It is an object, the kind alone, true to change nothing, or false
/// for no channels.
std::optional<Channels> with_channels_of(const Node& key, Channels channels = {});

Json channels_key_of(const Channels& channels);

}  // namespace bitdose::clinic
