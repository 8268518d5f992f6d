/* Reading tables. Energies are binned by their float's bits, so that no lookup needs a logarithm. */

INLINE Real real_at(const World* world, Word offset) { return as_real(word_at(world->tables, offset)); }

INLINE Word bin_of_bits(Word bits, unsigned lowest_bits, unsigned shift, unsigned last) {
    return lesser_word((greater_word(bits, lowest_bits) - lowest_bits) >> shift, last);
}

/* The row of the bin that holds the energy. Such a row stands for the bin's middle. */
INLINE Word bin_of(EnergyTable table, Real energy_mev) {
    return bin_of_bits(as_word(energy_mev), table.lowest_bits, table.shift, table.rows - 1u);
}

/* One of the two rows about the energy, chosen by a word's spare bits so that they interpolate linearly on average.
   Such a row stands for its bin's low edge. */
INLINE Word node_of(EnergyTable table, Real energy_mev, Word word) {
    const Word nudge = (((word & SPARE_MASK) << 1u) + 1u) << (table.shift - SPARE_BITS - 1u);
    return bin_of_bits(as_word(energy_mev) + nudge, table.lowest_bits, table.shift, table.rows - 1u);
}

INLINE Word offset_of(EnergyTable table, Word variant, Word row, unsigned width) {
    return (variant * table.rows + row) * width + table.offset;
}

INLINE Real interpolated(const World* world, Word offset, Real fraction) {
    const Real low = real_at(world, offset);
    return fused(real_at(world, offset + 1u) - low, fraction, low);
}

/* A function tabulated at even steps from 0 to 1. */
INLINE Real evenly_tabulated(const World* world, Word offset, unsigned intervals, Real argument) {
    const Real position = clamped(argument, 0.0f, 1.0f) * to_real(intervals);
    const Word interval = lesser_word(to_word(position), intervals - 1u);
    return interpolated(world, offset + interval, position - to_real(interval));
}

/* The value that is exceeded with probability uniform(word). */
INLINE Real tail_quantile(const World* world, Word offset, Word word) {
    const Word depth = lesser_word(ONE_BITS - as_word(uniform(word)), TAIL_OCTAVES << 23u);
    return interpolated(world, offset + (depth >> 20u), to_real(depth & 0xFFFFFu) * 0x1p-20f);
}

/* The last of `count` rising words that is not above the key; the first never is. Positive floats order as words. */
INLINE Word last_not_above(const World* world, unsigned offset, unsigned count, Word key) {
    Word found = 0u;
    for (unsigned left = count; left > 1u; left -= left / 2u) {
        const Word probe = found + left / 2u;
        found = choose(key < word_at(world->tables, probe + offset), found, probe);
    }
    return found;
}
