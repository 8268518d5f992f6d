/* Between positions and cells. Cells number the voxels with a border of vacuum, x fastest. */

typedef struct Indices {
    Word x, y, z; /* the first voxel is 1 */
} Indices;

INLINE Word quotient(Word dividend, Divisor divisor) {
    const Word estimate = mul_high(dividend, divisor.reciprocal);
    return choose(dividend - estimate * divisor.value < divisor.value, estimate, estimate + 1u);
}

INLINE Indices indices_of(const Setup* setup, Word cell) {
    const Word z = quotient(cell, setup->slice);
    const Word in_slice = cell - z * setup->slice.value;
    const Word y = quotient(in_slice, setup->row);
    const Indices indices = {in_slice - y * setup->row.value, y, z};
    return indices;
}

INLINE Word cell_of(const Setup* setup, Indices at) {
    return at.z * setup->slice.value + at.y * setup->row.value + at.x;
}

INLINE Word index_along(const World* world, GridAxis axis, Real position_mm) {
    const Real inside_mm = clamped(position_mm, 0.0f, axis.extent_mm);
    if (world->setup.is_uneven != 0u) return last_not_above(world, axis.edges, axis.count, as_word(inside_mm)) + 1u;
    return lesser_word(to_word(inside_mm * axis.voxels_per_mm) + 1u, axis.count);
}

/* The nearest voxel. */
INLINE Indices indices_at(const World* world, Vector position_mm) {
    const Indices indices = {index_along(world, world->setup.x, position_mm.x),
                             index_along(world, world->setup.y, position_mm.y),
                             index_along(world, world->setup.z, position_mm.z)};
    return indices;
}

INLINE Real low_face_mm(const World* world, GridAxis axis, Word index) {
    if (world->setup.is_uneven != 0u) return real_at(world, greater_word(index, 1u) + (axis.edges - 1u));
    return (to_real(index) - 1.0f) * axis.voxel_mm;
}

INLINE Vector low_corner_mm(const World* world, Indices at) {
    return vector_of(low_face_mm(world, world->setup.x, at.x), low_face_mm(world, world->setup.y, at.y),
                     low_face_mm(world, world->setup.z, at.z));
}

INLINE Vector voxel_size_mm(const World* world, Word cell) {
    const Setup* setup = &world->setup;
    if (setup->is_uneven == 0u) return vector_of(setup->x.voxel_mm, setup->y.voxel_mm, setup->z.voxel_mm);
    const Indices at = indices_of(setup, cell);
    return vector_of(real_at(world, at.x + setup->x.widths), real_at(world, at.y + setup->y.widths),
                     real_at(world, at.z + setup->z.widths));
}

/* A point as an electron holds it. */
typedef struct Site {
    Word cell;
    Vector place_mm;
} Site;

INLINE Site site_at(const World* world, Vector position_mm) {
    const Indices at = indices_at(world, position_mm);
    const Word cell = cell_of(&world->setup, at);
    const Vector place = minus(position_mm, low_corner_mm(world, at));
    const Vector size = voxel_size_mm(world, cell);
    const Site site = {cell, vector_of(clamped(place.x, 0.0f, size.x), clamped(place.y, 0.0f, size.y),
                                       clamped(place.z, 0.0f, size.z))};
    return site;
}

INLINE Vector position_of(const World* world, Word cell, Vector place_mm) {
    return plus(low_corner_mm(world, indices_of(&world->setup, cell)), place_mm);
}

/* Turns distances from a voxel's low faces into distances from the faces ahead, and back. */
INLINE Vector mirrored_forward(Vector distance_mm, Vector size_mm, Vector direction) {
    return vector_of(choose(direction.x > 0.0f, greater(size_mm.x - distance_mm.x, 0.0f), distance_mm.x),
                     choose(direction.y > 0.0f, greater(size_mm.y - distance_mm.y, 0.0f), distance_mm.y),
                     choose(direction.z > 0.0f, greater(size_mm.z - distance_mm.z, 0.0f), distance_mm.z));
}

INLINE Vector grid_extent_mm(const Setup* setup) {
    return vector_of(setup->x.extent_mm, setup->y.extent_mm, setup->z.extent_mm);
}

INLINE Mask is_in_grid(const Setup* setup, Vector position_mm) {
    return lesser(least_component(position_mm), least_component(minus(grid_extent_mm(setup), position_mm))) >= 0.0f;
}

/* The stretch of a line that lies in a box; it misses unless enter_mm < leave_mm. */
typedef struct Chord {
    Real enter_mm, leave_mm;
} Chord;

INLINE Chord chord_through(Vector low_mm, Vector high_mm, Vector position_mm, Vector inverse_direction) {
    const Vector a = times(minus(low_mm, position_mm), inverse_direction);
    const Vector b = times(minus(high_mm, position_mm), inverse_direction);
    const Chord chord = {greater(lesser(a.x, b.x), greater(lesser(a.y, b.y), lesser(a.z, b.z))),
                         lesser(greater(a.x, b.x), lesser(greater(a.y, b.y), greater(a.z, b.z)))};
    return chord;
}
