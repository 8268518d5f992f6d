// What is said where a plan can be computed with a machine's models, but does not quite suit them.
#pragma once

#include <string>

#include "clinic/domain/plan/treatment.hpp"

namespace bitdose::clinic {

/// Warns where the chosen beams and the machine's models do not quite belong together, and notes the models' origins.
void remark_on_models(const Treatment& treatment, Remarks& remarks);

/// That which remark_on_models gives for generic machines; empty where no beam is on one.
std::string generic_warning(const Treatment& treatment);

}  // namespace bitdose::clinic
