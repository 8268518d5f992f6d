/* Channels: a dose for each source, beam, control point or beamlet, from one run. docs/programmer/channels.md describes
 * them.
 *
 * The doses are the columns of a sparse matrix. Its rows are the voxels, x fastest, or those that the caller names.
 * The run's dose is the sum of the columns, each times its channel's weight. A run has at least 32 histories, and 8
 * for each channel; fewer are raised to that. */
#ifndef BITDOSE_CHANNELS_H
#define BITDOSE_CHANNELS_H

#include "bitdose/result.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Channels are numbered in the order in which the job was given them. */
enum {
    BITDOSE_BY_NOTHING = 0,
    /* Each source, in gray per history of that source; its weight is its share of the job's. For a linac, each beam. */
    BITDOSE_BY_SOURCE = 1,
    /* Each delivery, and each set of beamlets, in gray; its weight is 1. */
    BITDOSE_BY_BEAM = 2,
    /* From each control point to the next, in gray: one fewer than the points of each delivery. Its weight is 1. */
    BITDOSE_BY_CONTROL_POINT = 3,
    /* Each beamlet, in gray per monitor unit; its weight is its monitor units. */
    BITDOSE_BY_BEAMLET = 4
};

typedef struct bitdose_channels {
    uint64_t size;
    int32_t by; /* BITDOSE_BY_SOURCE initially; up to 100000 channels */
    /* 1 initially: all channels get as many histories. 0: each gets its share of the plain run's, which is best for
       their sum. */
    int32_t even_histories;
    /* 1: all channels use the same random numbers, so that their differences are less noisy. It needs even_histories.
       The sigma of their sum is then an upper bound. Initially 0. */
    int32_t shared_random_numbers;
    int32_t reserved; /* 0 */
    /* 0 to 10: a dose under this share of its column's highest becomes that share or 0, at odds that keep its mean.
       Initially -1, for 0 with up to 64 channels, and 0.1 with more. */
    double thinning_percent;
    /* A scoring grid or mask: for each voxel of the window, or the grid, its row from 0, or -1 for none. A row's dose
       is the energy in its voxels over their mass, and is each of these voxels' dose in the run's. NULL: the voxels. */
    const int32_t* rows;
    uint64_t voxel_count; /* the items in `rows` */
    uint64_t row_count;   /* above the highest of them, and at most voxel_count; a row may have no voxel */
} bitdose_channels;

BITDOSE_API void bitdose_channels_init(bitdose_channels* channels, uint64_t size);

/* A later call replaces them. They are held against the job's sources and grid when a run starts. */
BITDOSE_API int32_t bitdose_job_set_channels(bitdose_job* job, const bitdose_channels* channels, bitdose_error* error);

/* One channel's dose and standard uncertainty in each row. `capacity` counts floats, and is at least the summary's
   row_count. Either array may be NULL. */
BITDOSE_API int32_t bitdose_result_channel(float* dose_gy, float* sigma_gy, uint64_t capacity,
                                           const bitdose_result* result, uint64_t channel, bitdose_error* error);

/* Each channel's weight, and its number of histories. `capacity` is at least the summary's channel_count. Either array
   may be NULL. */
BITDOSE_API int32_t bitdose_result_channel_weights(double* weights, uint64_t* histories, uint64_t capacity,
                                                   const bitdose_result* result, bitdose_error* error);

/* The matrix by compressed columns, as SciPy's CSC: channel c has the entries from starts[c] to before starts[c + 1],
   in rising rows. `start_capacity` is at least the summary's channel_count + 1, and `capacity`, of the other three, its
   nonzero_count. Any array may be NULL. */
BITDOSE_API int32_t bitdose_result_matrix(int64_t* starts, uint64_t start_capacity, int32_t* rows, float* dose_gy,
                                          float* sigma_gy, uint64_t capacity, const bitdose_result* result,
                                          bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
