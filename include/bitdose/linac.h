/* A medical linear accelerator: its head, and the beams that it delivers. docs/methods/linac.md describes the model.
 *
 * Distances run from the target along the beam's axis. Positions across it are along the collimator's X and Y of
 * IEC 61217, projected from the target to the plane of the isocentre, as in a DICOM plan.
 *
 * A job with deliveries holds no other kind of source. Its dose is in gray for all their monitor units, whatever the
 * number of histories. */
#ifndef BITDOSE_LINAC_H
#define BITDOSE_LINAC_H

#include "bitdose/source.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The head at one energy. Changed by one thread at a time. A job keeps its own copy. */
typedef struct bitdose_head bitdose_head;

/* The jaws are thin, and at first opaque. `x_jaw_mm` and `y_jaw_mm` are their distances, below `isocentre_mm`. */
BITDOSE_API int32_t bitdose_head_create(bitdose_head** head, double isocentre_mm, double x_jaw_mm, double y_jaw_mm,
                                        bitdose_error* error);
BITDOSE_API void bitdose_head_free(bitdose_head* head);

/* The share of photons, from 0 to 0.1, that passes an X jaw, and a Y jaw. None passes both. */
BITDOSE_API int32_t bitdose_head_set_jaw_transmission(bitdose_head* head, double x_share, double y_share,
                                                      bitdose_error* error);

/* Where an emitter's particles start. All but the first are scatter from an electron applicator. */
enum {
    BITDOSE_FROM_SPOT = 0,
    BITDOSE_FROM_SCRAPER = 1, /* the edge of a scraper at distance_mm, inwards and on through the aperture */
    BITDOSE_FROM_EDGE = 2,    /* the aperture's edge, into the opening */
    BITDOSE_FROM_METAL = 3    /* the metal around the aperture, as far as it lies below a scraper's opening */
};

/* A Gaussian spot on the axis, above all collimators: the target, the flattening filter or a scattering foil.
   From each of its points, particles cross the isocentre's plane with the same fluence, were nothing in the way.
   Electrons scatter in the air from the aperture, blocks, cone or leaves, or else the lower jaws, to the grid. */
typedef struct bitdose_emitter {
    uint64_t size;
    double distance_mm;
    double sigma_mm[2];           /* along X and Y, at its own distance; cut off at 4 sigma */
    double fluence_per_mm2_mu;    /* particles for each monitor unit, where the relative fluence is 1 */
    double aperture_transmission; /* 0 to 1: the share that passes through the metal around an aperture */
    /* Up to 256 points, joined by straight lines, by distance from the axis in the isocentre's plane. The radii rise
       from 0 to at most 1000 mm, and nothing is emitted beyond the last. With none, both curves are 1 to 1000 mm. */
    uint64_t radius_count;
    const double* radii_mm;
    const double* relative_fluences; /* 0 to 10 */
    const double* energy_scales;     /* 0.1 to 1.5: what each energy is multiplied by; NULL: all 1 */
    /* 1: it stands for what a wedge above the collimators sends out. It emits only while that is in, and is not
       attenuated by it. */
    int32_t is_of_wedge;
    /* Scatter needs a delivery with an aperture and no wedge, passes no other collimator, and has no sigma_mm, curves
       or transmission. Its fluence is what comes out again of that which falls on the part. That comes from the target
       to a scraper, and from distance_mm to the aperture. */
    int32_t origin;
    double spread;        /* the median tangent of the deflection, from 0.01 to 2 */
    double edge_mm;       /* the true width of the strip along an edge whose fluence comes out; up to 100 */
    double wall_mm;       /* the true height of the aperture's upright wall, on which diverging rays fall as well */
    double scraper_mm[2]; /* the sides of the scraper's opening */
} bitdose_emitter;

BITDOSE_API void bitdose_emitter_init(bitdose_emitter* emitter, uint64_t size);

/* Adds one of up to 8 emitters. The emission's weight, from 0.01 to 100, makes histories that much more frequent and
   lighter: it changes the noise, and not the mean. */
BITDOSE_API int32_t bitdose_head_add_emitter(bitdose_head* head, const bitdose_emission* emission,
                                             const bitdose_emitter* emitter, bitdose_error* error);

/* One layer of tungsten leaves. They attenuate photons by energy, and stop electrons. A leaf's
   position is where the ray that grazes its tip lands. Beyond the outer boundaries, the layer is closed. */
typedef struct bitdose_leaves {
    uint64_t size;
    uint64_t pair_count;         /* 1 to 256 */
    const double* boundaries_mm; /* pair_count + 1, rising across their travel */
    double distance_mm;          /* to the middle of their height */
    double height_mm;
    double density_g_cm3; /* fitted to the transmission, so that it also stands for what they scatter */
    double tip_radius_mm; /* of the arc that ends each leaf; from half its height to its distance */
    double tip_offset_mm; /* each leaf stands this much farther open than its position says; projected */
    /* The tongue and groove: a strip of this projected width about each boundary, where a ray crosses side_share of
       the height of each neighbour. What is missing from a half leaks between closed leaves. */
    double side_mm;
    double side_share;      /* 0.1 to 0.5; initially 0.5 */
    int32_t travel_along_y; /* 0: along X */
    int32_t reserved;       /* 0 */
} bitdose_leaves;

BITDOSE_API void bitdose_leaves_init(bitdose_leaves* leaves, uint64_t size);

/* Adds one of up to 2 layers. */
BITDOSE_API int32_t bitdose_head_add_leaves(bitdose_head* head, const bitdose_leaves* leaves, bitdose_error* error);

/* The share of photons of one energy that pass a leaf whose position is 0, at each of `count` projected depths behind
   that position and away from its sides. This is the transport's own function, for fitting a model. */
BITDOSE_API int32_t bitdose_leaves_transmission(double* shares, const bitdose_leaves* leaves, double isocentre_mm,
                                                double energy_mev, uint64_t count, const double* behind_tip_mm,
                                                bitdose_error* error);

/* A filter whose thickness varies along one direction, and which turns with the collimator. It attenuates photons by
   their energy and their path: the thickness where they cross its plane, over the cosine of their angle to the axis. */
typedef struct bitdose_wedge {
    uint64_t size;
    double distance_mm;           /* below all emitters but its own */
    double direction_deg;         /* in which the positions rise: 0 is +X, and 90 is +Y */
    uint64_t point_count;         /* 2 to 256, joined by straight lines; beyond them, the ends' thicknesses hold */
    const double* positions_mm;   /* rising; projected */
    const double* thicknesses_mm; /* 0 to 300 */
    double electron_transmission; /* 0 to 1: the share of the emitters' electrons that is left while it is in */
    /* 0 to 4: it sends on this many times the photons that it scatters once, by up to 60 degrees. Nothing collimates
       them, so this must be 0 unless the wedge is below the jaws and the leaves. */
    double scatter_scale;
} bitdose_wedge;

BITDOSE_API void bitdose_wedge_init(bitdose_wedge* wedge, uint64_t size);

/* A head holds one wedge, so a second replaces the first. */
BITDOSE_API int32_t bitdose_head_set_wedge(bitdose_head* head, const bitdose_material* material,
                                           const bitdose_wedge* wedge, bitdose_error* error);

/* A thin block. It stops electrons, and passes a share of photons. Blocks at one distance are one casting: each
   aperture is a hole in it, and where its parts overlap, the most opaque counts. The shares of several castings
   multiply, and all their outlines cut the rays in the plane of the lowest. */
typedef struct bitdose_block {
    uint64_t size;
    uint64_t corner_count;    /* 3 to 10000 */
    const double* corners_mm; /* X and Y of each; a point is inside by the even-odd rule */
    double distance_mm;       /* below the jaws and the leaves */
    double transmission;      /* 0 to 1 */
    int32_t is_aperture;      /* 0: the metal is inside the outline. 1: it is everywhere else */
    int32_t reserved;         /* 0 */
} bitdose_block;

BITDOSE_API void bitdose_block_init(bitdose_block* block, uint64_t size);

/* Adds one of up to 128 blocks, which may have 100000 corners together. A beam takes blocks, a cone or an aperture,
   and no two of these. */
BITDOSE_API int32_t bitdose_head_add_block(bitdose_head* head, const bitdose_block* block, bitdose_error* error);

/* A slab of tungsten with a round bore, whose wall points at the target. It attenuates photons by their energy and
   their path through the metal, and stops electrons. */
typedef struct bitdose_cone {
    uint64_t size;
    double diameter_mm;   /* 1 to 400; projected */
    double distance_mm;   /* of its lower face */
    double height_mm;     /* 10 to 200; the upper face is below the jaws and the leaves */
    double density_g_cm3; /* 5 to 25 */
} bitdose_cone;

BITDOSE_API void bitdose_cone_init(bitdose_cone* cone, uint64_t size);

/* A head holds one cone, so a second replaces the first. */
BITDOSE_API int32_t bitdose_head_set_cone(bitdose_head* head, const bitdose_cone* cone, bitdose_error* error);

/* One beam of a plan. Between control points, all moves in proportion to the monitor units; where these do not rise,
   the beam is off. Each array has one item for each control point. */
typedef struct bitdose_delivery {
    uint64_t size;
    const char* patient_position; /* as for bitdose_beam_aim; the grid is in DICOM patient coordinates */
    uint64_t point_count;         /* 2 to 10000 */
    const double* monitor_units;  /* cumulative; never falling, and not all equal */
    const double* isocentres_mm;  /* x, y and z */
    /* Gantry, collimator and couch. Each moves by the difference as it stands, so an arc through 0 is 359, 361.
       Within two turns of 0. */
    const double* angles_deg;
    const double* jaws_mm;         /* X1, X2, Y1 and Y2, within 1000 mm of the axis; X1 <= X2 and Y1 <= Y2 */
    const double* leaves_mm;       /* for each layer in turn, the bank on the negative side, then the other */
    uint64_t leaves_per_point;     /* twice the pairs of all the head's layers */
    uint64_t aperture_point_count; /* 0, or 3 to 10000: an applicator's opening, or a cutout in it */
    const double* aperture_mm;     /* its corners' X and Y; a point is inside by the even-odd rule */
    double aperture_distance_mm;   /* below all other collimators */
    /* 1 where the head's wedge is in from this point to the next, and 0 where it is out; NULL: always in. */
    const uint8_t* wedge_in;
    /* The table top's pitch about its X, and then its roll about its Y, each by the right-hand rule, as in IEC 61217.
       They move as the other angles do. NULL: all 0. */
    const double* tilts_deg;
    /* NULL, or those of a twin: a delivery that differs a little. Histories are aimed at what either opens, so two jobs
       whose beams are each other's twins have the same histories, given one seed and one number of them. It changes the
       noise, and not the mean. A beam with a twin may be never on. */
    const double* twin_monitor_units;
    const double* twin_jaws_mm;
    const double* twin_leaves_mm;
} bitdose_delivery;

BITDOSE_API void bitdose_delivery_init(bitdose_delivery* delivery, uint64_t size);

/* As bitdose_beam_aim, on a table top with the pitch and roll of a delivery's tilts_deg. */
BITDOSE_API int32_t bitdose_beam_aim_tilted(bitdose_beam* beam, const char* patient_position, double gantry_deg,
                                            double collimator_deg, double couch_deg, double pitch_deg, double roll_deg,
                                            bitdose_error* error);

/* Each of the head's emitters counts as one of the job's 100000 sources. Refuses a beam that lets nothing through. */
BITDOSE_API int32_t bitdose_job_add_delivery(bitdose_job* job, const bitdose_head* head,
                                             const bitdose_delivery* delivery, bitdose_error* error);

/* Rectangles of one beam's field, each with its monitor units: beamlets, or the pixels of a fluence map. Each is what
   the head's jaws would pass if they were opaque and stood at its sides, without the leaves. So beamlets that tile a
   rectangle add up to that open field. */
typedef struct bitdose_beamlets {
    uint64_t size;
    const char* patient_position; /* as for bitdose_beam_aim */
    double isocentre_mm[3];
    double angles_deg[3];        /* gantry, collimator and couch */
    uint64_t count;              /* 1 to 100000 */
    const double* sides_mm;      /* X1, X2, Y1 and Y2 of each, within 1000 mm of the axis */
    const double* monitor_units; /* of each, and may be 0; NULL: all 1 */
} bitdose_beamlets;

BITDOSE_API void bitdose_beamlets_init(bitdose_beamlets* beamlets, uint64_t size);

/* Together they are one of the job's beams, as a delivery is. */
BITDOSE_API int32_t bitdose_job_add_beamlets(bitdose_job* job, const bitdose_head* head,
                                             const bitdose_beamlets* beamlets, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
