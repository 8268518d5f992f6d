// A material with what its cross sections share, worked out once.
#pragma once

#include <vector>

#include "model/material.hpp"

namespace bitdose::physics {

struct Element {
    int atomic_number = 0;
    double mass_fraction = 0;
    double atoms_per_gram = 0;  ///< of the medium
};

struct Medium {
    explicit Medium(const model::Material& material);

    std::vector<Element> elements;
    double density_g_cm3 = 0;
    double electrons_per_gram = 0;
    double mean_excitation_ev = 0;
};

}  // namespace bitdose::physics
