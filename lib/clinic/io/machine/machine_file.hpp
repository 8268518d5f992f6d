// Machine files, and the generic models. docs/physicist/machines.md describes the keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "clinic/base/inputs.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/machine/machine.hpp"
#include "clinic/io/json/json_node.hpp"

namespace bitdose::clinic {

inline constexpr std::string_view machine_format = "bitdose machine";
inline constexpr std::uint64_t machine_format_version = 1;

/// These refuse missing and impossible values, naming the key.
Machine parse_machine(std::string_view text);
Collimators read_collimators(const Node& node);
Couch read_couch(const Node& node);
DynamicWedgeTable read_dynamic_wedge(const Node& node);

/// The file's text, from which parse_machine gives back the same numbers.
std::string machine_text(Machine machine);
/// Replaces the file atomically. Refuses a machine that could not be read back.
void write_machine(const Path& path, const Machine& machine);

/// Such as "varian-millennium".
const Words& generic_machine_names();
bool is_generic_machine_name(std::string_view name);  ///< in any letter case

/// A generic model by its name; or else the file at that path, which becomes one of the inputs. Refusals name it.
Machine open_machine(std::string_view name_or_path, Inputs& inputs);
Machine open_machine(std::string_view name_or_path);

/// A job's "machine": a name, a path, or what a machine file holds.
Machine read_machine_key(const Node& key, Inputs& inputs);

}  // namespace bitdose::clinic
