/* Voxels as a planning system or an image library holds them. docs/programmer/objects.md gives the details. */
#ifndef BITDOSE_CLINIC_IMAGE_H
#define BITDOSE_CLINIC_IMAGE_H

#include "bitdose/clinic/dose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In DICOM patient coordinates. Triples are by column, row and slice, and the values run in that order, the first
   fastest. Whatever is made of an image lies along rising x, y and z. */
typedef struct bitdose_image {
    uint64_t size;
    uint64_t voxels[3];
    double origin_mm[3];  /* the centre of the first voxel */
    double voxel_mm[3];   /* from one centre to the next; with slice_origins_mm, the last is the thickest slice */
    double directions[9]; /* the unit vector along which each of the three indices grows; initially x, y and z */
    const double* slice_origins_mm; /* NULL; or in the place of origin_mm, x, y and z for each slice */
    const float* values;            /* one for each voxel */
} bitdose_image;

BITDOSE_API void bitdose_image_init(bitdose_image* image, uint64_t size);

/* The image lies along the patient's axes, in any order and sense. `unit` is a BITDOSE_UNIT_. */
BITDOSE_API int32_t bitdose_dose_of_image(bitdose_dose** dose, const bitdose_image* image, int32_t unit,
                                          bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
