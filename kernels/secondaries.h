/* Making new particles. */

/* Russian roulette: a photon that carries little energy survives one time in 2, 4, 8 or more, and gains that factor
   in weight. Powers of two make the word's spare bits an exact chance. Returns the survivors. */
INLINE Mask play_roulette(const World* world, Sink* sink, Mask live, Photon* photon, Word word) {
    const Setup* setup = &world->setup;
    if (setup->roulette_mev == 0.0f) return live;
    const Real wanted = lesser(setup->roulette_mev, setup->roulette_weight * photon->energy_mev);
    const Real carried_mev = photon->weight * photon->energy_mev;
    const Real gain = as_real(as_word(clamped(wanted / greater(carried_mev, 1e-20f), 1.0f, 512.0f)) & EXPONENT_MASK);
    const Mask survives = to_real(word & SPARE_MASK) * gain < 512.0f;
    account(world, sink, live && !survives, LEDGER_ROULETTE_REMOVED, photon->id, carried_mev);
    account(world, sink, live && survives && gain > 1.0f, LEDGER_ROULETTE_ADDED, photon->id,
            carried_mev * (gain - 1.0f));
    photon->weight = photon->weight * gain;
    return live && survives;
}

INLINE void emit_photon(const World* world, Sink* sink, Mask live, Photon photon, Word roulette_word) {
    queue_photon(sink, play_roulette(world, sink, live, &photon, roulette_word), &photon);
}

INLINE Photon photon_from(const World* world, const Electron* parent, unsigned number, Real energy_mev,
                          Vector direction) {
    const Photon photon = {position_of(world, parent->cell, parent->place_mm), direction, energy_mev, parent->weight,
                           offspring(parent->id, number, AWAITS_FLIGHT)};
    return photon;
}

INLINE Electron new_electron(Site site, Vector direction, Real energy_mev, Real weight, Identity id) {
    const Electron electron = {site.place_mm, direction, energy_mev, weight, id, site.cell, 0.0f, 0.0f, 0.0f, 1.0f};
    return electron;
}

INLINE Word start_flags(Word medium, unsigned charge_flag) {
    return ((medium & MEDIUM_MASK) << TAG_MEDIUM_SHIFT) | (AWAITS_START | charge_flag);
}

INLINE Word final_leg_entry(Word voxel, Real energy_mev) {
    return leg_entry(voxel, leg_bin_of(energy_mev) | LEG_FINAL);
}

INLINE void deposit_at_once(const World* world, Sink* sink, Mask live, Identity id, Word cell, Word voxel,
                            Real energy_mev, Real weight) {
    if (!any_lane(live)) return;
    deposit(world, sink, live, id, cell, final_leg_entry(voxel, energy_mev), energy_mev,
            weight * world->setup.quanta_per_mev, dither_of(id));
}

/* An electron under the cutoff has one straight leg to go. Where that ends in its own voxel, it need not wait. */
INLINE void emit_electron(const World* world, Sink* sink, Mask live, const Electron* electron, Word voxel) {
    Mask stays = live && electron->energy_mev <= electron_cutoff_mev(&world->setup, electron->id);
    if (world->setup.has_field == 0u && any_lane(stays)) {
        const Real stopping = real_at(world, final_leg_entry(voxel, electron->energy_mev) + world->setup.stopping);
        const Vector room_mm =
            mirrored_forward(electron->place_mm, voxel_size_mm(world, electron->cell), electron->direction);
        const Vector spare_mev = moved(scaled(room_mm, stopping * density_of(voxel)), magnitudes(electron->direction),
                                       -electron->energy_mev);
        stays = stays && least_component(spare_mev) >= 0.0f;
        deposit_at_once(world, sink, stays, electron->id, electron->cell, voxel, electron->energy_mev,
                        electron->weight);
        live = live && !stays;
    }
    queue_new_electron(sink, live, electron);
}
