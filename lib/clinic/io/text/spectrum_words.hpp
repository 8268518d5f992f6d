// What the header and the titles of a spectrum's table say. docs/programmer/formats.md lists the words.
#pragma once

#include <vector>

#include "clinic/io/text/named_table.hpp"

namespace bitdose::clinic {

struct SpectrumMeaning {
    int power = 0;  ///< of 10, that turns its energies into MeV
    bool is_per_energy = false;
    bool is_energy_fluence = false;
    bool may_be_per_energy = false;  ///< as "N(E)" may, which matters only where the bins differ in width
    TableWords energy_name;          ///< which may say where in its bin an energy lies
};

bool is_spectrum_column_name(const TableWords& name);

/// The column of energies, or the two of the bins' edges, and then that of the weights.
std::vector<std::size_t> spectrum_column_order(const NamedTable& table);

/// A column's own name counts before the titles. Refuses words that leave the meaning in doubt.
SpectrumMeaning spectrum_meaning(const NamedTable& table, const std::vector<std::size_t>& order, double highest_energy);

}  // namespace bitdose::clinic
