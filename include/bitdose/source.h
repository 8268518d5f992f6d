/* Where particles come from. A job holds up to 100000 sources; each history comes from one, chosen by weight. */
#ifndef BITDOSE_SOURCE_H
#define BITDOSE_SOURCE_H

#include "bitdose/job.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A particle is named by its charge. */
enum { BITDOSE_ELECTRON = -1, BITDOSE_PHOTON = 0, BITDOSE_POSITRON = 1 };

/* What a source emits: one energy, from 0.01 to 50 MeV, or a histogram. */
typedef struct bitdose_emission {
    uint64_t size;
    double weight; /* this source's share of the histories, relative to the others'; initially 1, and may be 0 */
    double energy_mev;
    double energy_sigma_mev; /* Gaussian spread about energy_mev, cut off at 4 sigma */
    uint64_t bin_count;      /* not 0: the histogram stands in for the two fields above */
    const double* edges_mev; /* bin_count + 1 (up to 4097), rising, from 0 to 50 MeV */
    const double* weights;   /* each bin's relative probability, uniform within the bin */
    int32_t particle;        /* BITDOSE_PHOTON initially */
    int32_t reserved;        /* 0 */
} bitdose_emission;

BITDOSE_API void bitdose_emission_init(bitdose_emission* emission, uint64_t size);

/* A beam through a rectangle. A history is one particle through that rectangle. Initially a parallel pencil along +z
   through the origin. Vectors need not be of unit length. */
typedef struct bitdose_beam {
    uint64_t size;
    double centre_mm[3]; /* of the rectangle */
    double x_axis[3];    /* along its first side */
    double y_axis[3];    /* along its second, at right angles; the beam's axis is x_axis cross y_axis */
    double field_mm[2];  /* the lengths of its sides, up to 4 source distances; 0 by 0 is a pencil */
    /* Not 0: an isotropic point this far up the axis from the centre. 0: a parallel beam from outside the grid. */
    double source_distance_mm;
    double direction[3];     /* of a parallel beam; all 0: along the axis */
    double spot_sigma_mm[2]; /* Gaussian spread, along the two sides, of the point or of a parallel beam's rays */
} bitdose_beam;

BITDOSE_API void bitdose_beam_init(bitdose_beam* beam, uint64_t size);

/* Turns a beam's two axes, in DICOM patient coordinates, as IEC 61217 turns the collimator. `patient_position` is
   one of "HFS", "HFP", "FFS", "FFP", "HFDL", "HFDR", "FFDL" and "FFDR". Put the isocentre in centre_mm.
   x_axis becomes the collimator's X and y_axis its -Y, since the standard's Z points at the source. For "HFS" with
   all angles 0, x_axis is +x, y_axis is -z and the beam goes along +y. Angles are within two turns of 0. */
BITDOSE_API int32_t bitdose_beam_aim(bitdose_beam* beam, const char* patient_position, double gantry_deg,
                                     double collimator_deg, double couch_deg, bitdose_error* error);

BITDOSE_API int32_t bitdose_job_add_beam(bitdose_job* job, const bitdose_emission* emission, const bitdose_beam* beam,
                                         bitdose_error* error);

/* A box that emits in all directions; with equal corners, a point. */
typedef struct bitdose_volume {
    uint64_t size;
    double min_mm[3];
    double max_mm[3];
    int32_t by_mass;  /* 0: uniform in space. 1: in proportion to the mass of the voxels centred in the box */
    int32_t reserved; /* 0 */
} bitdose_volume;

BITDOSE_API void bitdose_volume_init(bitdose_volume* volume, uint64_t size);
BITDOSE_API int32_t bitdose_job_add_volume(bitdose_job* job, const bitdose_emission* emission,
                                           const bitdose_volume* volume, bitdose_error* error);

/* A phase space. Each history starts one of its particles, and all are used equally often. Dose is per original
   history; the uncertainty leaves out the noise that the list itself holds. */
typedef struct bitdose_particles {
    uint64_t size;
    double weight;               /* as in bitdose_emission */
    uint64_t count;              /* 1 to 2^26 */
    uint64_t original_histories; /* that made the list; 0: one for each particle */
    const int32_t* particles;    /* count */
    const float* energies_mev;   /* count; above 0, up to 50 */
    const float* positions_mm;   /* x, y and z of each in turn */
    const float* directions;     /* likewise */
    const float* weights;        /* count; 0 or more, not all 0; NULL: all 1 */
} bitdose_particles;

BITDOSE_API void bitdose_particles_init(bitdose_particles* particles, uint64_t size);
BITDOSE_API int32_t bitdose_job_add_particles(bitdose_job* job, const bitdose_particles* particles,
                                              bitdose_error* error);

/* Fills the arrays, as bitdose_particles describes them, with `count` particles from number `first` (from 0). The
   weights start as 1. It must give the same particles each time, or the run fails. It returns BITDOSE_OK, or a status
   with a message in `error`. Calls come one at a time, on any thread. No exception or longjmp may leave it. */
typedef int32_t (*bitdose_read_callback)(uint64_t first, uint64_t count, int32_t* particles, float* energies_mev,
                                         float* positions_mm, float* directions, float* weights, void* payload,
                                         bitdose_error* error);

/* Comes once, on any thread, when no job, run, result or engine can read any more. */
typedef void (*bitdose_release_callback)(void* payload);

/* A phase space of any size, as bitdose_particles but read when it is needed. A job's streams together take the
   memory of a few pages. docs/methods/scheduling.md says how these are used. */
typedef struct bitdose_stream {
    uint64_t size;
    double weight;             /* as in bitdose_emission */
    uint64_t count;            /* 1 to 1e12 */
    double original_histories; /* that made the particles; 0: one for each */
    uint64_t page_particles;   /* 2^10 to 2^22, and initially the latter. It is part of the job, and changes the bits */
    bitdose_read_callback read;
    bitdose_release_callback release; /* may be NULL */
    void* payload;                    /* for both */
} bitdose_stream;

BITDOSE_API void bitdose_stream_init(bitdose_stream* stream, uint64_t size);

/* Reads all the particles once, in order. If it fails, `release` does not come. */
BITDOSE_API int32_t bitdose_job_add_stream(bitdose_job* job, const bitdose_stream* stream, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
