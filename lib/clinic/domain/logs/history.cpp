#include "clinic/domain/logs/history.hpp"

#include <algorithm>
#include <set>

#include "clinic/base/failure.hpp"

namespace bitdose::clinic {

const BeamHistory& DeliveryHistory::of(const DeliveredBeam& beam) const {
    const auto found = std::ranges::find_if(beams, [&](const BeamHistory& one) {
        return one.fraction_group == beam.fraction_group && one.number == beam.meterset.beam_number;
    });
    if (found == beams.end()) refuse("beam {} cannot be held against a log", beam.meterset.beam_number);
    return *found;
}

std::uint32_t DeliveryHistory::fractions_of(std::int32_t fraction_group) const {
    std::size_t most = 0;
    for (const BeamHistory& beam : beams) {
        if (beam.fraction_group == fraction_group) most = std::max(most, beam.passes.size());
    }
    return static_cast<std::uint32_t>(most);
}

std::optional<double> follow_history(Treatment& treatment, DeliveryHistory history, Remarks& remarks) {
    std::set<double> shares;
    std::set<std::int32_t> groups;
    std::vector<const BeamHistory*> chosen;
    treatment.fractions = 0;
    for (DeliveredBeam& beam : treatment.beams) {
        const std::uint32_t fractions = history.fractions_of(beam.fraction_group);
        shares.insert(static_cast<double>(fractions) / beam.fractions);
        if (groups.insert(beam.fraction_group).second) treatment.fractions += fractions;
        const BeamHistory& own = *chosen.emplace_back(&history.of(beam));
        beam.fractions = fractions;
        beam.delivery.monitor_units = own.path.monitor_units() * fractions;
        beam.logged = std::make_shared<const TwinDeliveries>(own.pieces.twins(own.path, fractions));
    }
    if (std::ranges::all_of(chosen, [](const BeamHistory* beam) { return beam->passes.empty(); }))
        refuse("the logs hold none of the beams that are chosen");
    for (const BeamHistory& beam : history.beams) {
        if (!beam.passes.empty() && std::ranges::count(chosen, &beam) == 0)
            remarks.warn(fmt::format("the logs of beam {} are left out, since it is not chosen", beam.number));
    }
    std::erase_if(treatment.beams, [](const DeliveredBeam& beam) { return beam.fractions == 0; });
    treatment.history = std::make_shared<const DeliveryHistory>(std::move(history));
    return shares.size() == 1 ? std::optional(*shares.begin()) : std::nullopt;
}

Treatment as_planned(Treatment treatment) {
    for (DeliveredBeam& beam : treatment.beams)
        beam.logged = std::make_shared<const TwinDeliveries>(TwinDeliveries{beam.logged->twin, beam.logged->computed});
    return treatment;
}

}  // namespace bitdose::clinic
