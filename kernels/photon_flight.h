/* Woodcock tracking (Woodcock et al., ANL-7050, 557). Flights are drawn against a majorant of the attenuation, and a
   tentative collision is real with the probability that the voxel's own attenuation gives. Metal lies in a few dense
   boxes with a majorant of their own, so that it slows only the photons that meet it. */

#define COLLISION_COMPTON 0u
#define COLLISION_PAIR 1u
#define COLLISION_PHOTOELECTRIC 2u
#define COLLISION_RAYLEIGH 3u
#define COLLISION_NONE 4u

/* A photon at a tentative collision. */
typedef struct Collision {
    Photon photon;
    Word voxel, kind;
    Word polar, azimuth; /* random words for the interaction */
} Collision;

typedef struct Flight {
    Collision collision;
    Word cell, choice;
    Real majorant_path_mm;
} Flight;

/* One stretch of the ray that covers every dense box ahead; of no length where it meets none. */
INLINE Chord dense_stretch(const World* world, const Photon* photon) {
    const Vector inverse = reciprocals(photon->direction);
    Chord hull = {0x1p60f, 0.0f};
    for (unsigned box = 0u; box < world->setup.dense_box_count; ++box) {
        GLOBAL const unsigned* corner = world->tables + world->setup.dense_boxes + 8u * box;
        const Chord chord = chord_through(vector_of(as_real(corner[0]), as_real(corner[1]), as_real(corner[2])),
                                          vector_of(as_real(corner[4]), as_real(corner[5]), as_real(corner[6])),
                                          photon->position_mm, inverse);
        const Real enter_mm = greater(chord.enter_mm, 0.0f);
        const Mask meets = enter_mm < chord.leave_mm;
        hull.enter_mm = choose(meets, lesser(hull.enter_mm, enter_mm), hull.enter_mm);
        hull.leave_mm = choose(meets, greater(hull.leave_mm, chord.leave_mm), hull.leave_mm);
    }
    hull.leave_mm = greater(hull.leave_mm, hull.enter_mm);
    return hull;
}

INLINE Draw draw_for_flight(const World* world, Identity* id) {
    /* The fractional parts of the roots of 2, 13, 7 and 11. */
    const Draw lattice = {0x6A09E667u, 0x9B05688Du, 0xA54FF53Bu, 0x510E527Fu};
    return draw_stratified(world, id, FIRST_FLIGHT_STREAM, lattice);
}

/* Takes a photon to its next tentative collision. Reads no voxel and has no effects, so a back end that does not hold
   the cell can park the photon as it was before its draw. */
INLINE Flight fly(const World* world, Photon photon, Draw words) {
    const EnergyTable table = world->setup.majorants;
    const Row majorant = row_at(world->tables, offset_of(table, 0u, bin_of(table, photon.energy_mev), 4u));
    Real path_mm = majorant.a;
    Real distance_mm = -logarithm(uniform(words.a)) * path_mm;
    if (world->setup.dense_box_count != 0u) {
        const Chord dense = dense_stretch(world, &photon);
        const Real past_entry_mm = distance_mm - dense.enter_mm;
        const Real past_exit_mm = fused(dense.enter_mm - dense.leave_mm, majorant.c, past_entry_mm);
        const Mask within = past_entry_mm >= 0.0f && past_exit_mm < 0.0f;
        distance_mm = choose(past_exit_mm >= 0.0f, dense.leave_mm + past_exit_mm, distance_mm);
        distance_mm = choose(within, fused(past_entry_mm, majorant.d, dense.enter_mm), distance_mm);
        path_mm = choose(within, majorant.b, path_mm);
    }
    photon.position_mm = moved(photon.position_mm, photon.direction, distance_mm);
    const Flight flight = {{photon, 0u, COLLISION_NONE, words.c, words.d},
                           cell_of(&world->setup, indices_at(world, photon.position_mm)),
                           words.b,
                           path_mm};
    return flight;
}

/* Returns the photons that are still in the grid. */
INLINE Mask drop_escaped(const World* world, Sink* sink, Mask live, const Photon* photon) {
    const Mask inside = is_in_grid(&world->setup, photon->position_mm);
    account(world, sink, live && !inside, LEDGER_ESCAPED, photon->id, photon->weight * photon->energy_mev);
    return live && inside;
}

/* `voxel` is what the flight's cell holds. */
INLINE void choose_collision(const World* world, Flight* flight, Word voxel) {
    Collision* collision = &flight->collision;
    const EnergyTable table = world->setup.attenuations;
    collision->voxel = voxel;
    const Word node = node_of(table, collision->photon.energy_mev, flight->choice);
    const Row up_to = row_at(world->tables, offset_of(table, collision->voxel & MATERIAL_MASK, node, 4u));
    const Real scale = density_of(collision->voxel) * flight->majorant_path_mm;
    const Real u = uniform(flight->choice);
    Word kind = choose(u < up_to.d * scale, COLLISION_RAYLEIGH, COLLISION_NONE);
    kind = choose(u < up_to.c * scale, COLLISION_PHOTOELECTRIC, kind);
    kind = choose(u < up_to.b * scale, COLLISION_PAIR, kind);
    collision->kind = choose(u < up_to.a * scale, COLLISION_COMPTON, kind);
}
