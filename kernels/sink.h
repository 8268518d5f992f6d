/* All that transport reads, and all that it does to anything but the particle in hand. */

typedef struct World {
    Setup setup;
    Sweep sweep;
    GLOBAL const Source* sources;
    GLOBAL const unsigned* tables;
    GLOBAL const unsigned* cells; /* those of one sub-volume, from first_cell */
    unsigned first_cell;
} World;

INLINE Word voxel_at(const World* world, Word cell) { return word_at(world->cells, cell - world->first_cell); }

/* Each back end decides how sums are kept and how particles wait. */
typedef struct Sink Sink;

INLINE void add_to_tally(Sink* sink, Mask live, Word batch, Word cell, Word quanta);
INLINE void add_to_ledger(Sink* sink, Mask live, unsigned entry, Word quanta);
INLINE void queue_photon(Sink* sink, Mask live, const Photon* photon);
INLINE void queue_new_electron(Sink* sink, Mask live, const Electron* electron);     /* it awaits its start */
INLINE void queue_walking_electron(Sink* sink, Mask live, const Electron* electron); /* it awaits its walk */
