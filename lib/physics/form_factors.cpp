#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "physics/cubic.hpp"
#include "physics/photon_cross_sections.hpp"

namespace bitdose::physics {
namespace {

#include "physics/data/form_factors.inc"

constexpr std::size_t knot_count = form_factor.size() / element_count;

// The knots are the doubles, from offset_mev up, with three bits of mantissa; so the leading bits of
// transfer + offset count knots, and the rest measure the way to the next.
constexpr double offset_mev = 0x1p-11;
constexpr int fraction_bits = 52 - 3;
constexpr std::uint64_t knot_step = std::uint64_t{1} << fraction_bits;

double interpolate(const std::vector<double>& knots, double transfer_mev) {
    const std::uint64_t position = std::min<std::uint64_t>(
        std::bit_cast<std::uint64_t>(std::abs(transfer_mev) + offset_mev) - std::bit_cast<std::uint64_t>(offset_mev),
        (knot_count - 1) * knot_step - 1);
    const std::size_t knot = position / knot_step;
    const double part = static_cast<double>(position % knot_step) / knot_step;
    return knots[knot] + part * (knots[knot + 1] - knots[knot]);
}

}  // namespace

FormFactors::FormFactors(const Medium& medium) : incoherent_root_(knot_count), coherent_root_(knot_count) {
    std::array<double, knot_count> incoherent_sum{};
    std::array<double, knot_count> coherent_sum{};
    for (const Element& element : medium.elements) {
        const std::size_t first = row_of(element.atomic_number) * knot_count;
        for (std::size_t i = 0; i < knot_count; ++i) {
            incoherent_sum[i] += element.atoms_per_gram * scattering_function[first + i];
            coherent_sum[i] += element.atoms_per_gram * form_factor[first + i] * form_factor[first + i];
        }
    }
    for (std::size_t i = 0; i < knot_count; ++i) {
        incoherent_root_[i] = std::sqrt(std::min(incoherent_sum[i] / medium.electrons_per_gram, 1.0));
        coherent_root_[i] = std::sqrt(std::sqrt(std::sqrt(coherent_sum[0] / coherent_sum[i])));
    }
}

double FormFactors::incoherent(double transfer_mev) const {
    const double root = interpolate(incoherent_root_, transfer_mev);
    return root * root;
}

double FormFactors::coherent_squared(double transfer_mev) const {
    const double root = interpolate(coherent_root_, transfer_mev);
    const double fourth_power = (root * root) * (root * root);
    return 1 / (fourth_power * fourth_power);
}

}  // namespace bitdose::physics
