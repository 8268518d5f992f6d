/* What the host and the transport kernel tell each other. */
#ifndef BITDOSE_OPENCL_LAUNCH_H
#define BITDOSE_OPENCL_LAUNCH_H

#ifdef __cplusplus
namespace bitdose::devices::opencl {
#endif

/* Each work-group keeps a stack for each kind of event, and serves one at a time, in a phase. */
#define STACK_FLIGHTS 0u
#define STACK_ELECTRONS 1u
#define STACK_RARE_FLIGHTS 2u /* those that end in anything but Compton scattering */
#define STACK_HARD_COLLISIONS 3u
#define STACK_COUNT 4u

/* In the first two, a work-item keeps the particle in hand from one phase to the next. */
#define HELD_COUNT 2u

/* Records for each work-item: the room in a stack, and the most that it can spill in a phase. */
#define STACK_DEPTH 12u
#define MOST_SPILLS 32u

/* Work-groups spread their ledgers over this many copies. */
#define LEDGER_COPIES 64u

typedef struct Launch {
    unsigned first_cell, cell_count; /* the sub-volume; the tally has these cells for each batch */
    unsigned first_batch;
    unsigned history_begin, history_end, longer_count; /* the first longer_count batches end one history later */
    unsigned block_histories, blocks_per_batch, block_end;
    unsigned pass_count, blocks_per_pass; /* their product is blocks_per_batch */
    unsigned parked_count;
    unsigned phase_limit, spill_limit; /* it ends early once its counters reach either */
} Launch;

/* Shared by all work-groups. */
typedef struct Counters {
    unsigned next_block, next_parked;
    unsigned phases, spilled;
    unsigned waiting; /* particles that the work-groups still hold */
} Counters;

/* A work-group's own, kept from launch to launch. */
typedef struct Backlog {
    int stacked[STACK_COUNT];
    int held[STACK_COUNT];
} Backlog;

#ifdef __cplusplus
}
#endif
#endif
