// Holding a plan against a machine.
#pragma once

#include <string>
#include <vector>

#include "clinic/domain/plan/treatment.hpp"

namespace bitdose::clinic {

inline constexpr double plan_rounding_mm = 1;  ///< by which a plan's edge may pass another unremarked

/// Such as 'beam 2 "AP"'.
std::string title_of(const PlanBeam& beam);

/// Older exports type setup fields as treatment, with no meterset or 0. They must be told from a lost meterset.
bool looks_like_setup(const PlanBeam& beam, const BeamMeterset& meterset);

/// Refuses what is not modelled, and what this machine cannot deliver.
void check_deliverable(const PlanBeam& beam, const Machine& machine);

/// Gives a beam that has leaves, but no boundaries, those of the machine.
void give_machine_leaves(Delivery& delivery, const Machine& machine);

/// Whether the machine lacks jaws along `axis`, and the plan's hide anything that the other collimators leave open.
bool needs_missing_jaws(const Delivery& delivery, const Collimators& collimators, std::size_t axis);

/// How the beam's leaves or jaws show that it was planned for another head than the machine's; or empty.
std::string other_head(const PlanBeam& beam, const Machine& machine);

/// Plans for a machine without jaws may still list them, about the leaves' opening. Where they cut into that opening,
/// the plan is for another head, and the machine is given the jaws so that the field keeps its shape.
Machine with_needed_jaws(const Machine& machine, const Treatment& treatment);

}  // namespace bitdose::clinic
