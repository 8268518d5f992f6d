/* A patient: a CT and its structures, from files or arrays. docs/programmer/objects.md gives the details. */
#ifndef BITDOSE_CLINIC_PATIENT_H
#define BITDOSE_CLINIC_PATIENT_H

#include "bitdose/clinic/image.h"
#include "bitdose/clinic/plan.h"
#include "bitdose/clinic/qa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Threads may share one while none changes it. A call that fails changes nothing. */
typedef struct bitdose_patient bitdose_patient;

/* Text may be NULL or empty where it is not known. */
typedef struct bitdose_patient_info {
    uint64_t size;
    const char* patient_position; /* as scanned, such as "HFS" */
    const char* patient_id;
    const char* patient_name;
    const char* frame_of_reference; /* a DICOM UID */
    int32_t has_densities;          /* 1: the values are g/cm3, not CT numbers. Such a patient cannot be checked */
    /* Only bitdose_patient_describe sets these two. */
    uint32_t structure_count;
    const char* files_hash; /* of all that it was read from; empty for arrays */
} bitdose_patient_info;

BITDOSE_API void bitdose_patient_info_init(bitdose_patient_info* info, uint64_t size);

/* The CT and any RTSTRUCT in a folder. `plan`, which may be NULL, chooses among several. */
BITDOSE_API int32_t bitdose_patient_read(bitdose_patient** patient, const char* folder, const bitdose_plan* plan,
                                         bitdose_error* error);
/* Without structures. A CT may be tilted, and its slices uneven. */
BITDOSE_API int32_t bitdose_patient_create(bitdose_patient** patient, const bitdose_image* image,
                                           const bitdose_patient_info* info, bitdose_error* error);
BITDOSE_API int32_t bitdose_patient_copy(bitdose_patient** copy, const bitdose_patient* patient, bitdose_error* error);
BITDOSE_API void bitdose_patient_free(bitdose_patient* patient);

/* Pointers that this header's calls give live until the patient is changed or freed. */
BITDOSE_API int32_t bitdose_patient_describe(bitdose_patient_info* info, const bitdose_patient* patient,
                                             bitdose_error* error);

/* The patient's voxels, along rising x, y and z, without materials and densities. */
BITDOSE_API int32_t bitdose_patient_grid(bitdose_grid* grid, const bitdose_patient* patient, bitdose_error* error);

/* Get and replace the CT numbers, or the densities, on those voxels. Where the patient's image lay along other
   directions, an array for its voxels could be meant either way, so none is taken, here or as a mask. */
BITDOSE_API int32_t bitdose_patient_values(float* values, uint64_t capacity, const bitdose_patient* patient,
                                           bitdose_error* error);
BITDOSE_API int32_t bitdose_patient_set_values(bitdose_patient* patient, const float* values, uint64_t voxel_count,
                                               bitdose_error* error);

/* It has contours, a mask or a mask's image, or is not drawn. A mask holds the voxels whose values are 0.5 or more. */
typedef struct bitdose_structure {
    uint64_t size;
    const char* name;
    const char* kind;  /* DICOM's interpreted type, such as "EXTERNAL", "PTV", "ORGAN", "BOLUS" or "SUPPORT" */
    int32_t number;    /* by which a beam names its bolus; initially -1, for that of its name or else a new one */
    uint8_t colour[3]; /* red, green and blue; initially grey */
    /* What stands in the place of the CT's numbers. Both are initially -1, for nothing. */
    double density_g_cm3;
    double relative_electron_density;
    uint64_t contour_count;       /* closed ones; those on one plane combine by the even-odd rule */
    const uint64_t* point_counts; /* of each contour */
    const double* points_mm;      /* x, y and z of each point of each contour */
    const float* mask;            /* for each of the patient's voxels */
    const bitdose_image* mask_image;
    const char* fault; /* why a file's contours could not be read; it holds until the structure gets others */
} bitdose_structure;

BITDOSE_API void bitdose_structure_init(bitdose_structure* structure, uint64_t size);

/* Adds a structure, or replaces the one of its number. One that is drawn cannot be replaced by one that is not. */
BITDOSE_API int32_t bitdose_patient_set_structure(bitdose_patient* patient, const bitdose_structure* structure,
                                                  bitdose_error* error);
BITDOSE_API int32_t bitdose_patient_remove_structure(bitdose_patient* patient, const char* name, bitdose_error* error);

/* One that was given as a mask has that mask's outlines as its contours. */
BITDOSE_API int32_t bitdose_patient_structure(bitdose_structure* structure, const bitdose_patient* patient,
                                              uint32_t index, bitdose_error* error);

/* The share, from 0 to 1, that a structure fills of each voxel of `grid`, of which only the geometry is read. */
BITDOSE_API int32_t bitdose_patient_mask(float* shares, uint64_t capacity, const bitdose_patient* patient,
                                         const char* name, const bitdose_grid* grid, bitdose_error* error);

/* A structure's histogram, in the dose's own unit, over its part within the dose's grid. The curve is put into
   `volume_percent`, whose `capacity`, of 3 or more, divides the highest dose into capacity - 2 bins. */
BITDOSE_API int32_t bitdose_patient_dvh(bitdose_qa_dvh* dvh, double* volume_percent, uint64_t capacity,
                                        const bitdose_patient* patient, const char* name, const bitdose_dose* dose,
                                        bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
