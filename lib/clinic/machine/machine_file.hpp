// Machine files, and the generic models. docs/machines.md describes the keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "clinic/base/files.hpp"
#include "clinic/formats/json_node.hpp"
#include "clinic/machine/machine.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t machine_format_version = 1;

/// These refuse missing and impossible values, naming the key.
Machine parse_machine(std::string_view text);
Collimators read_collimators(const Node& node);

/// The file's text, from which parse_machine gives back the same numbers.
std::string machine_text(const Machine& machine);
/// Replaces the file atomically. Refuses a machine that could not be read back.
void write_machine(const Path& path, const Machine& machine);

/// Such as "varian-millennium".
const Words& generic_machine_names();
bool is_generic_machine_name(std::string_view name);  ///< in any letter case

/// A generic model by its name; or else the file at that path, found from `folder`. Refusals name it.
Machine open_machine(std::string_view name_or_path, const Path& folder = {});

BeamKind kind_of(const BeamModel& model);
/// Such as "6 MV", "10 MV FFF" or "9 MeV with a 100 x 100 mm applicator".
std::string name_of(const BeamKind& kind);

/// Refuses a kind that the machine lacks, and lists those that it has. A generic machine's electron beams are adapted
/// to any applicator, and say so in their notes.
BeamModel beam_model_for(const Machine& machine, const BeamKind& kind);

}  // namespace bitdose::clinic
