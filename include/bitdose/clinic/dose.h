/* Doses from files or arrays, and their comparison. docs/physicist/dose-files.md and docs/physicist/compare.md give the
 * details. */
#ifndef BITDOSE_CLINIC_DOSE_H
#define BITDOSE_CLINIC_DOSE_H

#include "bitdose/result.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Never changed, so threads may share one. */
typedef struct bitdose_dose bitdose_dose;

enum { BITDOSE_UNIT_UNKNOWN = 0, BITDOSE_UNIT_GRAY = 1, BITDOSE_UNIT_GRAY_PER_HISTORY = 2, BITDOSE_UNIT_RELATIVE = 3 };

/* The voxels are given as in bitdose_grid, along rising x, y and z. */
typedef struct bitdose_dose_grid {
    uint64_t size;
    uint64_t voxels[3];
    double corner_mm[3];
    double voxel_mm[3];
    const double* x_edges_mm;
    const double* y_edges_mm;
    const double* z_edges_mm;
    const float* values;            /* one for each voxel */
    const float* sigmas;            /* their standard uncertainties, or NULL */
    const char* frame_of_reference; /* its DICOM UID; NULL or empty where there is none */
    int32_t unit;                   /* a BITDOSE_UNIT_ */
    int32_t reserved;
} bitdose_dose_grid;

BITDOSE_API void bitdose_dose_grid_init(bitdose_dose_grid* grid, uint64_t size);

/* Reads an RTDOSE, a MetaImage or a .3ddose file, whatever its name. */
BITDOSE_API int32_t bitdose_dose_read(bitdose_dose** dose, const char* path, bitdose_error* error);
BITDOSE_API int32_t bitdose_dose_create(bitdose_dose** dose, const bitdose_dose_grid* grid, bitdose_error* error);
/* With the result's voxels, uncertainties and unit. */
BITDOSE_API int32_t bitdose_dose_of_result(bitdose_dose** dose, const bitdose_result* result, bitdose_error* error);
BITDOSE_API void bitdose_dose_free(bitdose_dose* dose);

/* The pointers live as long as `dose`. An axis has edges, and a voxel_mm of 0, only where its voxels are uneven. */
BITDOSE_API int32_t bitdose_dose_describe(bitdose_dose_grid* grid, const bitdose_dose* dose, bitdose_error* error);

/* Writes NAME.dcm, NAME.mha or NAME.3ddose. The last two arguments serve NAME.dcm alone. `template_path` is an RTDOSE,
   RTPLAN or CT image whose patient, study, frame of reference and plan it takes; with NULL, the RTDOSE that `dose` was
   read from, if any. `bits` is 16 or 32, or 0 for 32. */
BITDOSE_API int32_t bitdose_dose_save(const char* path, const bitdose_dose* dose, const char* template_path,
                                      uint32_t bits, bitdose_error* error);

typedef struct bitdose_gamma_options {
    uint64_t size;
    double dose_percent;      /* initially 3 */
    double distance_mm;       /* initially 2 */
    double threshold_percent; /* of the normalisation; reference voxels below it are left out. Initially 10 */
    double normalisation;     /* a dose; 0: the reference's maximum within the mask, but for marker pixels */
    double max_gamma;         /* the search stops here, and higher values are given as this. Initially 2 */
    const uint8_t* mask;      /* NULL, or for each reference voxel 0 to leave it out */
    int32_t local;            /* 1: dose_percent is of each voxel's reference dose, not of the normalisation */
    int32_t force;            /* 1: different units are a warning, not a refusal */
    uint32_t threads;         /* 0: one for each core */
    int32_t reserved;
} bitdose_gamma_options;

BITDOSE_API void bitdose_gamma_options_init(bitdose_gamma_options* options, uint64_t size);

/* Differences are evaluated less reference, at the points, in percent of the normalisation. */
typedef struct bitdose_comparison {
    uint64_t size;
    uint64_t points;         /* reference voxels that gamma was found for */
    uint64_t passed;         /* those with gamma of at most 1 */
    uint64_t points_outside; /* left out only because the evaluated grid does not reach them */
    double pass_percent;     /* `passed`, of `points` and `points_outside` together */
    double mean_gamma;
    double max_gamma;
    double normalisation; /* the dose that was used */
    double mean_difference_percent;
    double rms_difference_percent;
    double largest_difference_percent; /* in size, with its sign */
    double largest_difference_at_mm[3];
    double high_dose_difference_percent; /* of the means above half the normalisation, in percent of the reference's */
    char warnings[1024];                 /* a line for each */
} bitdose_comparison;

BITDOSE_API void bitdose_comparison_init(bitdose_comparison* comparison, uint64_t size);

/* Finds gamma at each voxel of `reference`, over the interpolated `evaluated` dose. `gamma`, which may be
   NULL, receives its values on the reference's grid, with -1 where a voxel was left out. */
BITDOSE_API int32_t bitdose_dose_compare(bitdose_comparison* comparison, bitdose_dose** gamma,
                                         const bitdose_dose* reference, const bitdose_dose* evaluated,
                                         const bitdose_gamma_options* options, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
