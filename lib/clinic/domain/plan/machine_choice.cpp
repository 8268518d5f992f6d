#include "clinic/domain/plan/machine_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/plan_checks.hpp"

namespace bitdose::clinic {
namespace {

using Offers = std::vector<OfferedMachine>;

bool is_offered_by_name(const OfferedMachine& offer, std::string_view name) {
    return offer.planned_name ? is_same_name(*offer.planned_name, name) : bears_name(*offer.model, name);
}

bool serves_any_name(const OfferedMachine& offer) { return offer.model->is_generic && !offer.planned_name; }

std::string offers_in_words(const Offers& offers) {
    std::vector<std::string> names;
    for (const OfferedMachine& offer : offers) names.push_back(offer.planned_name.value_or(offer.model->name));
    return fmt::format(R"("{}")", fmt::join(names, R"(", ")"));
}

/// A plan that has lost its machine's name may be for any.
Offers candidates_for(const std::string& name, const Offers& offers) {
    Offers found;
    std::ranges::copy_if(offers, std::back_inserter(found),
                         [&](const OfferedMachine& offer) { return is_offered_by_name(offer, name); });
    if (!found.empty()) return found;
    if (name.empty()) return offers;
    std::ranges::copy_if(offers, std::back_inserter(found), serves_any_name);
    if (!found.empty()) return found;
    refuse(R"(is for the machine "{}", and not for {}; if that is the same, add the name to its "other_names")", name,
           offers_in_words(offers));
}

/// A generic model stands for its head whichever way a planning system names the collimator's axes.
std::shared_ptr<const Machine> turned_for(const PlanBeam& beam, const std::shared_ptr<const Machine>& machine) {
    const bool along_y = beam.delivery.leaves_travel_along_y;
    if (!machine->is_generic || !along_y || machine->collimators.leaves_travel_along_y) return machine;
    Machine turned = *machine;
    Collimators& collimators = turned.collimators;
    collimators.leaves_travel_along_y = true;
    std::swap(collimators.has_x_jaws, collimators.has_y_jaws);
    std::ranges::reverse(collimators.jaw_distances_mm);
    std::ranges::reverse(collimators.largest_field_mm);
    for (BeamModel& model : turned.beams) {
        std::ranges::reverse(model.jaw_offsets_mm);
        std::ranges::reverse(model.backscatter_per_mm);
        for (Emitter& emitter : model.emitters) std::ranges::reverse(emitter.sigma_mm);
    }
    return std::make_shared<const Machine>(std::move(turned));
}

void check_is_for(const std::shared_ptr<const Machine>& offered, const std::vector<const PlanBeam*>& beams) {
    for (const PlanBeam* planned : beams) {
        within(title_of(*planned), [&] {
            PlanBeam beam = *planned;
            const std::shared_ptr<const Machine> turned = turned_for(beam, offered);
            const Machine& machine = *turned;
            give_machine_leaves(beam.delivery, machine);
            if (const std::string sign = other_head(beam, machine); !sign.empty())
                refuse("is for another head: {}", sign);
            check_deliverable(beam, machine);
            with_cone_and_tray_of(machine, beam_model_for(machine, beam.kind), beam.delivery);
        });
    }
}

OfferedMachine offer_for(const std::vector<const PlanBeam*>& beams, const Offers& offers) {
    const std::string& name = beams.front()->machine_name;
    Offers fitting;
    std::vector<std::string> faults;
    for (const OfferedMachine& offer : candidates_for(name, offers)) {
        const std::string fault = fault_of([&] { check_is_for(offer.model, beams); });
        fault.empty() ? fitting.push_back(offer) : add_once(faults, fault);
    }
    if (fitting.empty()) refuse("{}", fmt::join(faults, "; "));
    if (fitting.size() > 1) {
        refuse(R"({}, and {} could each deliver it; give just one{})",
               name.empty() ? "names no machine" : fmt::format(R"(is for the machine "{}")", name),
               offers_in_words(fitting),
               name.empty() ? "" : fmt::format(R"(, or say which it is, as "{}=MACHINE")", name));
    }
    return fitting.front();
}

}  // namespace

bool bears_name(const Machine& machine, std::string_view name) {
    const auto is_it = [&](const std::string& own) { return is_same_name(own, name); };
    return is_it(machine.name) || std::ranges::any_of(machine.other_names, is_it);
}

OfferedMachine offered_for(OfferedMachine offer, const std::string& planned_name) {
    Machine model = *offer.model;
    if (!planned_name.empty()) model.other_names.push_back(planned_name);
    offer.model = std::make_shared<const Machine>(std::move(model));
    offer.planned_name = planned_name;
    return offer;
}

void add_offer(Offers& offers, OfferedMachine offer) {
    std::vector<std::string> names = offer.model->other_names;
    names.push_back(offer.model->name);
    if (offer.planned_name) names = {*offer.planned_name};
    for (const OfferedMachine& earlier : offers) {
        if (earlier.source == offer.source && earlier.planned_name == offer.planned_name) return;
        for (const std::string& name : names) {
            if (is_offered_by_name(earlier, name) && !(serves_any_name(earlier) && serves_any_name(offer)))
                refuse(R"({} and {} both bear the name "{}")", earlier.source, offer.source, name);
        }
    }
    offers.push_back(std::move(offer));
}

Offers choose_machines(const Treatment& treatment, const std::vector<FractionGroup>& groups, const Offers& offers) {
    std::map<std::string, std::vector<const PlanBeam*>> by_name;
    for (const FractionGroup& group : groups) {
        for (const BeamMeterset& meterset : group.beams) {
            const PlanBeam& beam = treatment.plan.beam(meterset.beam_number);
            if (beam.is_treatment() && meterset.monitor_units.value_or(0) > 0)
                add_once(by_name[caseless(beam.machine_name)], &beam);
        }
    }
    Offers chosen;
    for (const auto& entry : by_name) {
        chosen.push_back(within(treatment.plan_name, [&] { return offer_for(entry.second, offers); }));
        chosen.back().planned_name = entry.second.front()->machine_name;
    }
    if (chosen.size() == 1) chosen.front().planned_name.reset();
    return chosen;
}

std::shared_ptr<const Machine> machine_of(const Treatment& treatment, const PlanBeam& beam) {
    const auto found = std::ranges::find_if(treatment.machines, [&](const OfferedMachine& offer) {
        return !offer.planned_name || is_offered_by_name(offer, beam.machine_name);
    });
    if (found == treatment.machines.end())
        refuse(R"(is for the machine "{}", and not for {})", beam.machine_name, offers_in_words(treatment.machines));
    return turned_for(beam, found->model);
}

}  // namespace bitdose::clinic
