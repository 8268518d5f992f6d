#include "clinic/domain/patient/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "clinic/base/text.hpp"
#include "clinic/domain/patient/stated_material.hpp"
#include "clinic/domain/structures/measures.hpp"

namespace bitdose::clinic {
namespace {

/// By ROI number.
std::map<std::int32_t, Override> overrides_that_hold(const StructureSet& set, const std::vector<Override>& all) {
    std::map<std::int32_t, Override> held;
    for (const Override& one : all) {
        if (one.may_be_absent && find_structure(set, one.structure) == nullptr) continue;
        const Structure& structure = named_structure(set, one.structure, one.key);
        const auto [place, is_new] = held.emplace(structure.number, one);
        if (!is_new && place->second.may_be_absent == one.may_be_absent) refuse_field(one.key, "the name is repeated");
        if (!one.may_be_absent) place->second = one;
        place->second.structure = structure.name;
    }
    return held;
}

bool is_named_like_a_body(const Structure& structure) {
    const std::array names{"body", "external", "patient", "outer contour", "body contour"};
    return std::ranges::count(names, lower_case(structure.name)) > 0;
}

class OverlayChooser {
public:
    OverlayChooser(const StructureSet& set, const Ct& ct, StructureChoices& choices, const PlannedBolus& bolus,
                   Remarks& remarks)
        : set_(set),
          ct_(ct),
          choices_(choices),
          bolus_(bolus),
          remarks_(remarks),
          given_(overrides_that_hold(set, choices.overrides)) {
        choices.overrides.clear();
        for (const auto& [number, one] : given_) choices.overrides.push_back(one);
    }

    Overlay choose() {
        check_bolus_is_drawn();
        choose_body();
        std::multimap<double, OverlayRegion> by_volume;
        for (const Structure& structure : set_.structures) {
            if (auto region = region_of(structure)) by_volume.emplace(volume_cm3(structure), *std::move(region));
        }
        if (by_volume.size() > max_overlay_regions)
            refuse("more than {} structures have a density", max_overlay_regions);
        for (auto& [volume, region] : by_volume) {
            describe(region, volume);
            overlay_.regions.push_back(std::move(region));
        }
        return std::move(overlay_);
    }

private:
    [[nodiscard]] bool is_planned_bolus(const Structure& structure) const {
        return bolus_ && bolus_->contains(structure.number);
    }

    static bool is_drawn(const Structure& structure) { return !structure.slabs.empty() || !structure.fault.empty(); }

    void check_bolus_is_drawn() const {
        if (!bolus_) return;
        for (const auto& [number, beams] : *bolus_) {
            const auto found = std::ranges::find(set_.structures, number, &Structure::number);
            if (found == set_.structures.end() || !is_drawn(*found)) {
                refuse("the plan's bolus, ROI {}, has no contours in the structure set", number);
            }
        }
    }

    void check_usable(const Structure& structure) const {
        if (!structure.fault.empty()) refuse("structure \"{}\": {}", structure.name, structure.fault);
        if (structure.slabs.empty()) refuse("structure \"{}\" has no closed contours", structure.name);
        if (structure.normal != ct_.normal) {
            refuse("structure \"{}\" is not drawn parallel to the CT's slices", structure.name);
        }
        if (structure.is_in_other_frame_than(ct_.identity.frame_of_reference)) {
            refuse("structure \"{}\" is not in the CT's frame of reference", structure.name);
        }
    }

    [[nodiscard]] const Structure* largest_where(bool (*holds)(const Structure&)) const {
        std::vector<const Structure*> found;
        for (const Structure& structure : set_.structures) {
            if (holds(structure) && is_drawn(structure)) found.push_back(&structure);
        }
        if (found.size() < 2) return found.empty() ? nullptr : found.front();
        const Structure* largest = std::ranges::max(found, {}, [](const Structure* one) { return volume_cm3(*one); });
        remarks_.warn(fmt::format("{} structures may be the body outline; the largest, \"{}\", is taken", found.size(),
                                  largest->name));
        return largest;
    }

    void choose_body() {
        if (choices_.has_no_body()) return;
        const Structure* body = nullptr;
        if (const std::optional<std::string>& name = choices_.body) {
            body = &named_structure(set_, *name, "body");
        } else {
            body = largest_where([](const Structure& structure) { return structure.type == "EXTERNAL"; });
            if (body == nullptr) body = largest_where(is_named_like_a_body);
        }
        if (body == nullptr)
            return remarks_.warn(
                "no structure is the body outline, so all of the CT is kept; the setting \"body\" can name one");
        check_usable(*body);
        overlay_.body = *body;
    }

    /// Nothing for a structure that changes nothing.
    std::optional<OverlayRegion> region_of(const Structure& structure) {
        const auto given = given_.find(structure.number);
        const bool is_given = given != given_.end();
        const bool is_bolus = structure.type == "BOLUS" || is_planned_bolus(structure);
        const bool is_device = is_bolus || structure.type == "SUPPORT" || structure.type == "FIXATION";
        const StatedDensity& stated = structure.density;
        const bool has_density = stated.g_cm3 || stated.relative_electron_density;
        if (!is_drawn(structure) || !(is_given || is_device || has_density || !stated.other_property.empty()))
            return {};

        using Kind = Override::Kind;
        const Kind kind = is_given ? given->second.kind : Kind::stated;
        if (kind == Kind::none || (is_bolus && !(bolus_ ? is_planned_bolus(structure) : is_given))) {
            const std::string_view cause = kind == Kind::none ? "as asked" : "since no beam names this bolus";
            remarks_.warn(fmt::format("structure \"{}\" is left out, {}", structure.name, cause));
            return {};
        }
        check_usable(structure);
        OverlayRegion region{
            .structure = structure, .material = std::nullopt, .is_cut_by_body = !is_device && !is_given};
        if (bolus_ && bolus_->contains(structure.number)) region.only_beams = bolus_->at(structure.number);
        if (kind == Kind::ct || (kind == Kind::stated && !has_density && structure.type == "FIXATION")) return region;
        if (kind == Kind::stated && !has_density) {
            refuse(
                "structure \"{}\" ({}) has no density; give one in g/cm3, or \"ct\" for the CT's numbers, or \"none\", "
                "with the setting \"overrides\"",
                structure.name, stated.other_property.empty() ? structure.type : stated.other_property);
        }
        const Substance substance = substance_of(kind == Kind::given ? given->second.density : stated, is_device);
        region.material = is_given ? given->second.material.value_or(substance.material) : substance.material;
        region.density_g_cm3 = substance.density_g_cm3;
        return region;
    }

    void describe(const OverlayRegion& region, double region_cm3) {
        const std::string& name = region.structure.name;
        remarks_.note((region.material ? fmt::format("structure \"{}\" is {} at {:.3f} g/cm3", name,
                                                     region.material->name, region.density_g_cm3)
                                       : fmt::format("structure \"{}\" keeps the CT's numbers", name)) +
                      only_beams_in_words(region));
        if (!region.is_cut_by_body || !overlay_.body) return;
        const double outside_cm3 = volume_outside_cm3(region.structure, *overlay_.body);
        if (outside_cm3 > std::max(region_cm3 / 2, 1.0)) {
            remarks_.warn(fmt::format(
                "{:.0f} cm3 of structure \"{}\" lie outside the body, and stay air; with the setting \"overrides\", "
                "\"stated\" gives them its density too",
                outside_cm3, name));
        }
    }

    const StructureSet& set_;
    const Ct& ct_;
    const StructureChoices& choices_;
    const PlannedBolus& bolus_;
    Remarks& remarks_;
    std::map<std::int32_t, Override> given_;
    Overlay overlay_;
};

}  // namespace

bool holds(const Structure& structure, const Vector& point_mm) {
    const ContourSlab* slab = structure.slab_at(point_mm[structure.normal]);
    if (slab == nullptr) return false;
    const double u_mm = point_mm[axes_across(structure.normal)[0]];
    const double v_mm = point_mm[axes_across(structure.normal)[1]];
    bool is_inside = false;
    for (const Polygon& polygon : slab->polygons) {
        std::array<double, 2> from = polygon.back();
        for (const std::array<double, 2>& to : polygon) {
            const bool spans = (from[1] > v_mm) != (to[1] > v_mm);
            if (spans && u_mm < from[0] + (to[0] - from[0]) * (v_mm - from[1]) / (to[1] - from[1]))
                is_inside = !is_inside;
            from = to;
        }
    }
    return is_inside;
}

std::string only_beams_in_words(const OverlayRegion& region) {
    const std::vector<std::int32_t>& beams = region.only_beams;
    return beams.empty() ? ""
                         : fmt::format(", for beam{} {} only", beams.size() > 1 ? "s" : "", fmt::join(beams, ", "));
}

Overlay Overlay::met_by(std::optional<std::int32_t> beam_number) const {
    Overlay met = *this;
    std::erase_if(met.regions, [&](const OverlayRegion& region) { return !region.is_met_by(beam_number); });
    return met;
}

const OverlayRegion* Overlay::region_at(const Vector& point_mm) const {
    const auto found = std::ranges::find_if(regions, [&](const OverlayRegion& region) {
        return holds(region.structure, point_mm) && (!region.is_cut_by_body || is_in_body(point_mm));
    });
    return found == regions.end() ? nullptr : &*found;
}

bool StructureChoices::has_no_body() const { return lower_case(body.value_or("")) == "none"; }

Overlay choose_overlay(const StructureSet& set, const Ct& ct, StructureChoices& choices, const PlannedBolus& bolus,
                       Remarks& remarks) {
    const std::vector<std::string>& frames = set.frames_of_reference;
    const bool has_frame = frames.empty() || std::ranges::count(frames, ct.identity.frame_of_reference) > 0;
    check_belongs({set.identity.patient_id, has_frame ? "" : frames.front()}, ct.identity, "the CT");
    if (!set.image_series.empty() && std::ranges::count(set.image_series, ct.identity.series) == 0) {
        remarks.warn("the structures were drawn on another series than this CT, in the same frame of reference");
    }
    if (!set.has_observations)
        remarks.warn(
            "the structure set gives no types or densities, so none is an override, and targets go by their names");
    return OverlayChooser(set, ct, choices, bolus, remarks).choose();
}

}  // namespace bitdose::clinic
