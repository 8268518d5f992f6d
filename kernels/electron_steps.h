/* The clocks of condensed history. Soft energy loss is the time on all of them.
 *
 * Hinges are evenly spaced in ln(energy + step_offset_mev), from a random phase. Their density is thus exactly known
 * everywhere, also across faces and hard collisions, and each deflects by what the material at that point scatters in
 * one spacing. Nothing here depends on a voxel's density, so Fano's theorem holds. */

typedef struct Clocks {
    Real hinge_log, hinge_keep, hard_gap_mev;
} Clocks;

INLINE Real by_step_class(Word medium, float light, float middling, float heavy) {
    return choose(medium < (1u << MATERIAL_BITS), light, choose(medium < (2u << MATERIAL_BITS), middling, heavy));
}

INLINE Clocks clocks_of(const Setup* setup, Identity id) {
    const Word medium = medium_of(id);
    const StepClass a = setup->step_classes[0];
    const StepClass b = setup->step_classes[1];
    const StepClass c = setup->step_classes[2];
    const Clocks clocks = {
        by_step_class(medium, a.hinge_log, b.hinge_log, c.hinge_log),
        by_step_class(medium, a.hinge_keep, b.hinge_keep, c.hinge_keep),
        choose(is_positron(id), by_step_class(medium, a.positron_gap_mev, b.positron_gap_mev, c.positron_gap_mev),
               by_step_class(medium, a.electron_gap_mev, b.electron_gap_mev, c.electron_gap_mev))};
    return clocks;
}

/* The variant in tables by material and charge, and in those by length too. */
INLINE Word length_variant(Identity id) { return (id.tag >> (LEG_BITS - 2u)) & ((MATERIAL_MASK << 2u) | 3u); }

INLINE Word charged_variant(Identity id) { return length_variant(id) >> 1u; }

INLINE Real hinge_below(const Setup* setup, Real energy_mev, Real keep) {
    return lesser(fused(energy_mev + setup->step_offset_mev, keep, -setup->step_offset_mev), energy_mev);
}

INLINE void schedule_hard_collision(const Setup* setup, Electron* electron, Word word) {
    electron->hard_mev = fused(logarithm(uniform(word)), clocks_of(setup, electron->id).hard_gap_mev, electron->energy_mev);
}

INLINE void choose_length(Electron* electron, Mask is_long) {
    electron->id.tag = (electron->id.tag & ~LEG_LONG) | choose(is_long, LEG_LONG, 0u);
}

/* Sets every clock as if it had always been running. A random point of a path lies more often in a long step. */
INLINE void start_clocks(const World* world, Electron* electron, Draw words) {
    const Setup* setup = &world->setup;
    const Real keep = exponential(-uniform(words.a) * clocks_of(setup, electron->id).hinge_log);
    electron->hinge_mev = hinge_below(setup, electron->energy_mev, keep);
    schedule_hard_collision(setup, electron, words.b);
    electron->to_kick = uniform(words.c);

    const Word leg = (electron->id.tag & LEG_POSITRON) | leg_bin_of(electron->energy_mev);
    const Word entry = leg_entry(medium_of(electron->id), leg) + setup->stopping;
    const Real short_stopping = real_at(world, entry);
    const Real long_stopping = real_at(world, entry + LEG_LONG);
    choose_length(electron, uniform(words.d) * (short_stopping + long_stopping) < short_stopping);
}

/* Deflects by Goudsmit and Saunderson's distribution (Phys. Rev. 57, 24). */
INLINE void turn_at_hinge(const World* world, Electron* electron, Draw words) {
    const EnergyTable table = world->setup.deflections;
    const Word quantiles = offset_of(table, length_variant(electron->id), bin_of(table, electron->energy_mev), TAIL_WIDTH);
    const Angle polar = angle_of_versine(tail_quantile(world, quantiles, words.a));
    electron->direction = tilted(electron->direction, side_at(electron->direction, words.b), polar);
    electron->hinge_mev = hinge_below(&world->setup, electron->energy_mev, clocks_of(&world->setup, electron->id).hinge_keep);
    choose_length(electron, (words.c & 1u) != 0u);
}

/* The next leg runs to the next hinge or tentative collision or, with neither above the cutoff, to rest. */
INLINE void plan_leg(const Setup* setup, Electron* electron) {
    const Real event_mev = greater(electron->hinge_mev, electron->hard_mev);
    const Mask is_final = event_mev <= setup->electron_cutoff_mev;
    const Real start_mev = electron->energy_mev;
    electron->energy_mev = choose(is_final, 0.0f, event_mev);
    electron->to_lose_mev = start_mev - electron->energy_mev;
    const Word bin = leg_bin_of(choose(is_final, start_mev, 0.5f * (start_mev + event_mev)));
    const Word tag = (electron->id.tag & ~(LEG_BIN_MASK | LEG_FINAL)) | bin | choose(is_final, LEG_FINAL, 0u);
    electron->id.tag = awaiting(tag, AWAITS_WALK);
}
