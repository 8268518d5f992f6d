// The keys of a plan's check. docs/physicist/qa.md describes the keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clinic/base/files.hpp"
#include "clinic/domain/qa_settings.hpp"
#include "clinic/io/json/json_node.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t qa_settings_version = 1;

/// A settings file, and single keys that take the place of its own.
class QaSettingsSource {
public:
    /// The key "settings" names the file, and each "machine", "added_plan" and "log" adds one. A refusal begins with
    /// the key, and changes nothing.
    void set(std::string_view key, std::string_view value);

    [[nodiscard]] QaSettings settings() const;

private:
    std::vector<OfferedMachine> machines_;
    std::vector<std::string> added_plans_;
    std::vector<std::string> logs_;
    Path path_;
    Node file_ = Node::parse("{}");
    Node given_ = Node::parse("{}");
};

}  // namespace bitdose::clinic
