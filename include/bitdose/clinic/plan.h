/* A treatment plan and its planned dose, from files or arrays. docs/programmer/objects.md gives the details. */
#ifndef BITDOSE_CLINIC_PLAN_H
#define BITDOSE_CLINIC_PLAN_H

#include "bitdose/clinic/dose.h"
#include "bitdose/source.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Threads may share one while none changes it. A call that fails changes nothing. */
typedef struct bitdose_plan bitdose_plan;

/* Text may be NULL or empty where it is not known. A plan takes the patient and the frame that it lacks from its CT. */
typedef struct bitdose_plan_info {
    uint64_t size;
    const char* label;
    const char* uid; /* DICOM's; without one, a check names the plan by its contents */
    const char* patient_id;
    const char* patient_name;
    const char* frame_of_reference;
    const char* institution; /* these four are for the report */
    const char* planning_system;
    const char* date;
    const char* approval;
    double prescription_gy; /* for all fractions; or 0 */
    uint32_t fractions;     /* must be set; of a file, the sum over its fraction groups */
    /* Only bitdose_plan_describe sets these two. */
    uint32_t beam_count;
    const char* files_hash; /* of all that it was read from; empty for arrays */
} bitdose_plan_info;

BITDOSE_API void bitdose_plan_info_init(bitdose_plan_info* info, uint64_t size);

/* An RTPLAN file; or the plan in a folder, with its doses. `choice`, which may be NULL, is the file, label or UID of
   one of a folder's plans. */
BITDOSE_API int32_t bitdose_plan_read(bitdose_plan** plan, const char* path, const char* choice, bitdose_error* error);
/* Without beams. */
BITDOSE_API int32_t bitdose_plan_create(bitdose_plan** plan, const bitdose_plan_info* info, bitdose_error* error);
BITDOSE_API int32_t bitdose_plan_copy(bitdose_plan** copy, const bitdose_plan* plan, bitdose_error* error);
BITDOSE_API void bitdose_plan_free(bitdose_plan* plan);

/* Pointers that this header's calls give live until the plan is changed or freed. */
BITDOSE_API int32_t bitdose_plan_describe(bitdose_plan_info* info, const bitdose_plan* plan, bitdose_error* error);

enum { BITDOSE_COUNTERCLOCKWISE = -1, BITDOSE_SHORTER_WAY = 0, BITDOSE_CLOCKWISE = 1 };

/* DICOM's STANDARD, MOTORIZED and DYNAMIC. The last is Varian's enhanced dynamic wedge. */
enum { BITDOSE_NO_WEDGE = 0, BITDOSE_PHYSICAL_WEDGE = 1, BITDOSE_MOTORISED_WEDGE = 2, BITDOSE_DYNAMIC_WEDGE = 3 };

/* A block's flags. Without them, its metal is inside its outline, and its edges point at the target. */
enum { BITDOSE_BLOCK_APERTURE = 1, BITDOSE_BLOCK_PARALLEL = 2 };

/* As a DICOM plan states it: by IEC 61217, projected to the isocentre, and before the machine's offsets. */
typedef struct bitdose_plan_beam {
    uint64_t size;
    int32_t number;   /* initially -1, for a new one */
    int32_t particle; /* BITDOSE_PHOTON initially, or BITDOSE_ELECTRON */
    const char* name;
    const char* machine_name;
    const char* delivery_type;    /* NULL, or such as "TREATMENT" or "SETUP" */
    const char* patient_position; /* NULL: the CT's */
    /* Name here all that no field holds, such as a compensator: the beam is then refused. */
    const char* not_modelled;
    double energy; /* nominal, in MV or MeV */
    int32_t is_filter_free;
    /* Needed where the gantry turns in a beam of up to 4 points. A full turn of 2 points is such as 180, 540. */
    int32_t gantry_direction;
    double monitor_units;  /* for one fraction */
    double source_axis_mm; /* to be held against the machine's; or 0 */

    uint64_t point_count;           /* 2 to 10000. Each array here has an item for each control point */
    const double* meterset_weights; /* cumulative, from 0, on any scale */
    const double* isocentre_mm;     /* x, y and z */
    const double* gantry_deg;       /* each angle takes the shorter way to the next, so an arc may be 359, 1 */
    const double* collimator_deg;   /* NULL: 0 */
    const double* couch_deg;        /* NULL: 0 */
    const double* jaws_mm;          /* X1, X2, Y1 and Y2, with -1000 and 1000 for a pair that is not set; or NULL */
    const double* leaves_mm;        /* for each layer in turn, the bank on the negative side, then the other; or NULL */
    const double* ssd_mm;           /* to be held against the patient's skin; 0, or NULL, where it is not stated */
    uint64_t leaves_per_point;

    uint64_t pair_counts[2];          /* in each of up to two layers; with both 0, the leaves are the machine's */
    const double* leaf_boundaries_mm; /* for each layer in turn, one more than its pairs */

    const char* applicator;  /* its name, such as "A10"; electrons need that or its size. For photons, a cone's */
    double applicator_mm[2]; /* along X and Y; 0: by its name */
    uint64_t cutout_point_count;
    const double* cutout_mm; /* X and Y of each corner of an electron beam's opening */

    uint64_t bolus_count;
    const int32_t* bolus_numbers; /* of the patient's structures */

    double dose_gy;              /* that the planning system states for one fraction; or 0 */
    const double* dose_point_mm; /* x, y and z of where it states that; or NULL */

    /* 0: all the plan's. In a plan of several fraction groups, those of the first that has the beam. It sets nothing,
       and a plan that would give the beam another number refuses it. */
    uint64_t fractions;

    int32_t wedge_type;     /* BITDOSE_NO_WEDGE initially */
    const char* wedge_name; /* such as "W60L15"; or NULL */
    double wedge_angle_deg; /* nominal. A dynamic wedge's jaws are given as they stand for the open field */
    /* The thin end points to the collimator's +Y at 0, to -X at 90, to -Y at 180 and to +X at 270. */
    double wedge_orientation_deg;
    double wedge_tray_mm;           /* from the target, to be held against the machine's; or 0 */
    const int32_t* wedge_positions; /* of a motorised wedge, at each control point: 1 in, and 0 out; else NULL */

    const char* fluence_mode;      /* of photons that are neither standard nor filter-free, such as "SRS"; or NULL */
    const double* pitch_deg;       /* of the table top, at each control point; NULL: 0 */
    const double* roll_deg;        /* likewise */
    double cone_mm;                /* the diameter of a photon beam's cone; 0: none, or by the name in `applicator` */
    int32_t leaves_travel_along_y; /* 1 for DICOM's MLCY */

    int32_t blocks_hang_below;  /* 1: on the patient's side of their tray */
    double block_tray_mm;       /* from the target; 0: the machine's */
    double tray_factor;         /* 0: the machine's */
    const char* block_material; /* "cerrobend", "lead" or "tungsten", for blocks without a transmission; or NULL */
    uint64_t block_count;       /* up to 16, in a photon beam. The next four arrays have an item for each */
    const uint64_t* block_corner_counts;
    const int32_t* block_flags;         /* NULL: all 0 */
    const double* block_transmissions;  /* 0 to 1; -1, or NULL, for that of the material and the thickness */
    const double* block_thicknesses_mm; /* 0, or NULL, where it is not known */
    const double* block_corners_mm;     /* X and Y of each corner of each block in turn */
} bitdose_plan_beam;

BITDOSE_API void bitdose_plan_beam_init(bitdose_plan_beam* beam, uint64_t size);

/* Adds a beam, or replaces the one of its number. A plan of several fraction groups takes no new beam, and keeps the
   monitor units of a beam that is in several. */
BITDOSE_API int32_t bitdose_plan_set_beam(bitdose_plan* plan, const bitdose_plan_beam* beam, bitdose_error* error);
BITDOSE_API int32_t bitdose_plan_remove_beam(bitdose_plan* plan, int32_t number, bitdose_error* error);

/* Its weights end at 1, and its angles start within half a turn of 0 and go on without a jump. */
BITDOSE_API int32_t bitdose_plan_get_beam(bitdose_plan_beam* beam, const bitdose_plan* plan, uint32_t index,
                                          bitdose_error* error);

/* Gives the plan a planning system's dose, in gray, in the place of any of the same beams. It is that of the beam of
   that number, or with -1 of the whole plan; and for all fractions, or with `is_one_fraction` for one. A dose that was
   read from an RTDOSE says both itself. */
BITDOSE_API int32_t bitdose_plan_set_dose(bitdose_plan* plan, const bitdose_dose* dose, int32_t beam_number,
                                          int32_t is_one_fraction, bitdose_error* error);

/* The planned dose for all fractions, summed as a check would sum it. Refuses a plan that has none. */
BITDOSE_API int32_t bitdose_plan_dose(bitdose_dose** dose, const bitdose_plan* plan, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
