// The parts of a machine file.
#pragma once

#include "clinic/formats/json_node.hpp"
#include "clinic/machine/machine.hpp"

namespace bitdose::clinic {

inline constexpr std::string_view machine_format = "bitdose machine";

/// Refuses missing and impossible values, naming the key.
Machine read_machine(const Node& document);

}  // namespace bitdose::clinic
