#include "clinic/domain/plan/cones_and_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/machine/machine_fields.hpp"
#include "clinic/domain/outline.hpp"
#include "clinic/domain/plan/beam_rules.hpp"
#include "clinic/domain/plan/fields.hpp"

namespace bitdose::clinic {
namespace {

/// The built-in material that a plan means by a name such as "Cerro"; or nothing.
std::optional<std::string> block_material_named(std::string_view name) {
    using Alias = std::pair<std::string_view, const char*>;
    constexpr std::array aliases{
        Alias{"cerrobend", "cerrobend"}, Alias{"cerro", "cerrobend"}, Alias{"lipowitz", "cerrobend"},
        Alias{"lead", "lead"},           Alias{"pb", "lead"},         Alias{"tungsten", "tungsten"}};
    const std::string plain = caseless(name);
    for (const auto& [alias, material] : aliases) {
        if (alias == plain) return material;
    }
    return std::nullopt;
}

constexpr double cone_rounding_mm = 0.05;
/// This leaves the engine room for the layers of a block with parallel edges.
constexpr double farthest_block_corner_mm = 700;

void check_block(const Block& block) {
    if (block.transmission && !limits::transmission.holds(*block.transmission))
        refuse("a block's transmission is {:g}, and must be a share from 0 to 1", *block.transmission);
    if (block.thickness_mm < 0 || block.thickness_mm > limits::leaf_height.most)
        refuse("a block's thickness is {:g} mm, and must be at most {:g}", block.thickness_mm,
               limits::leaf_height.most);
    const auto is_far = [](double place_mm) { return std::abs(place_mm) > farthest_block_corner_mm; };
    if (std::ranges::any_of(block.outline_mm, is_far))
        refuse("a block reaches over {:g} mm from the axis", farthest_block_corner_mm);
}

/// A stated transmission counts, unless it is a 0 beside a metal that gives a better one.
void settle_transmission(PlanBeam& beam, Block& block) {
    const std::optional<std::string> metal = block_material_named(block.material);
    const bool is_computable = metal && block.thickness_mm > 0;
    if (is_computable && block.transmission.value_or(0) == 0) block.transmission.reset();
    if (!block.transmission && !is_computable) {
        mark_not_modelled(beam, fmt::format("a block of \"{}\", {:g} mm thick, whose transmission is not stated",
                                            block.material, block.thickness_mm));
    }
    block.material = block.transmission ? "" : metal.value_or(block.material);
}

double cone_diameter_mm(const ConeChoice& cone, const Machine& machine) {
    const std::optional<ConeSet>& cones = machine.collimators.cones;
    if (!cones) refuse(R"(has a cone, but the machine "{}" has no "cones")", machine.name);
    const auto is_its_name = [&](const std::string& name) {
        return !cone.name.empty() && is_same_name(name, cone.name);
    };
    for (const ConeSize& size : cones->sizes) {
        if (std::ranges::none_of(size.names, is_its_name)) continue;
        if (cone.diameter_mm > 0 && std::abs(cone.diameter_mm - size.diameter_mm) > cone_rounding_mm) {
            refuse(R"(the cone "{}" is of {:g} mm, but of {:g} mm on the machine "{}")", cone.name, cone.diameter_mm,
                   size.diameter_mm, machine.name);
        }
        return size.diameter_mm;
    }
    if (cone.diameter_mm > 0) return cone.diameter_mm;
    refuse(R"(the photon cone or applicator "{}", of unknown size, is not among the "names" of the "cones" of the )"
           R"(machine "{}")",
           cone.name, machine.name);
}

}  // namespace

void give_cone(PlanBeam& beam, const ConeChoice& cone) {
    if (beam.kind.radiation != Radiation::photon) return mark_not_modelled(beam, "a cone in an electron beam");
    if (cone.diameter_mm != 0 && !limits::cone_diameter.holds(cone.diameter_mm)) {
        refuse("the cone's diameter is {:g} mm, and must be from {:g} to {:g}", cone.diameter_mm,
               limits::cone_diameter.least, limits::cone_diameter.most);
    }
    beam.delivery.cone = cone;
}

void give_blocks(PlanBeam& beam, BlockTray tray) {
    if (beam.kind.radiation != Radiation::photon) refuse("an electron beam takes a cutout, and no blocks");
    if (beam.delivery.cone) mark_not_modelled(beam, "blocks together with a cone");
    if (tray.factor != 0 && !limits::tray_factor.holds(tray.factor)) {
        refuse("the block tray's factor is {:g}, and must be from {:g} to 1", tray.factor, limits::tray_factor.least);
    }
    std::string metal;
    for (Block& block : tray.blocks) {
        check_block(block);
        settle_transmission(beam, block);
        if (!block.is_divergent && block.thickness_mm == 0)
            mark_not_modelled(beam, "a block with parallel edges, whose thickness is not stated");
        if (block.transmission) continue;
        if (!metal.empty() && metal != block.material)
            mark_not_modelled(beam, "blocks of several materials, whose transmissions are not stated");
        metal = block.material;
    }
    beam.delivery.tray = std::move(tray);
}

Delivery with_cone_and_tray_of(const Machine& machine, const BeamModel& model, Delivery delivery) {
    if (delivery.cone) delivery.cone->diameter_mm = cone_diameter_mm(*delivery.cone, machine);
    BlockTray& tray = delivery.tray;
    if (tray.blocks.empty()) return delivery;
    if (tray.distance_mm == 0) tray.distance_mm = machine.collimators.block_tray_mm;
    if (tray.distance_mm == 0) {
        refuse(R"(has blocks, but no SourceToBlockTrayDistance, and the machine "{}" has no "block_tray_mm")",
               machine.name);
    }
    if (tray.factor == 0 && model.tray_factor == 0 && !machine.is_generic) {
        refuse(R"(has blocks, but no TotalBlockTrayFactor, and {} of the machine "{}" has no "tray_factor")",
               name_of(kind_of(model)), machine.name);
    }
    return delivery;
}

std::optional<double> cone_correction_of(const BeamModel& model, const ConeChoice& cone) {
    for (const ConeCorrection& correction : model.cone_corrections) {
        if (std::abs(correction.diameter_mm - cone.diameter_mm) <= cone_rounding_mm) return correction.factor;
    }
    return std::nullopt;
}

void remark_on_cone_and_tray(std::vector<std::string>& remarks, const Delivery& delivery, const Machine& machine,
                             const BeamModel& model) {
    if (delivery.cone && !cone_correction_of(model, *delivery.cone)) {
        remarks.push_back(fmt::format("the output of the cone of {:g} mm is predicted, and was not measured{}",
                                      delivery.cone->diameter_mm,
                                      machine.is_generic ? "; the cone's place and height are from memory" : ""));
    }
    if (!delivery.tray.blocks.empty() && delivery.tray.factor == 0 && model.tray_factor == 0) {
        remarks.push_back(
            fmt::format("the block tray has no stated factor, and is taken to be {:g} mm of PMMA", usual_tray_mm));
    }
}

std::array<double, 4> box_below_leaves(const Delivery& delivery) {
    FieldBounds openings;
    if (delivery.cone && delivery.cone->diameter_mm > 0) {
        const double radius_mm = delivery.cone->diameter_mm / 2;
        openings.add({-radius_mm, radius_mm, -radius_mm, radius_mm});
    }
    for (const Block& block : delivery.tray.blocks) {
        if (block.is_aperture) openings.add(bounds_of(block.outline_mm));
    }
    return openings.side_mm(0) >= 0 ? openings.edges_mm : std::array{-HUGE_VAL, HUGE_VAL, -HUGE_VAL, HUGE_VAL};
}

double openness_below_leaves(const Delivery& delivery, double x_mm, double y_mm, double edge_mm) {
    const auto ramp = [&](double inset_mm) { return std::clamp(0.5 + inset_mm / edge_mm, 0.0, 1.0); };
    if (!delivery.cutout_mm.empty()) return ramp(inset_of(delivery.cutout_mm, x_mm, y_mm));
    if (delivery.cone) return ramp(delivery.cone->diameter_mm / 2 - std::hypot(x_mm, y_mm));
    std::optional<double> in_apertures;
    double beside_shields = 1;
    for (const Block& block : delivery.tray.blocks) {
        const double inside = ramp(inset_of(block.outline_mm, x_mm, y_mm));
        if (block.is_aperture) {
            in_apertures = std::max(in_apertures.value_or(0), inside);
        } else {
            beside_shields = std::min(beside_shields, 1 - inside);
        }
    }
    return std::min(in_apertures.value_or(1), beside_shields);
}

}  // namespace bitdose::clinic
