/* Turns one file into another: doses, phantoms, phase spaces and spectra. docs/programmer/formats.md lists the pairs.
 */
#ifndef BITDOSE_CLINIC_CONVERT_H
#define BITDOSE_CLINIC_CONVERT_H

#include "bitdose/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All are initially NULL or 0. One that the conversion has no use for is refused. */
typedef struct bitdose_convert_options {
    uint64_t size;
    const char* values;        /* of a phantom's MetaImage: "ct_numbers", "densities" or "labels" */
    const char* template_path; /* for an RTDOSE: the DICOM file whose patient, study and frame of reference it takes */
    const char* particle;      /* for a phase space's spectrum: "photon", "electron" or "positron" */
    double plane_mm;           /* between phase spaces, with has_plane: the z of EGSnrc's plane */
    uint32_t bin_count;        /* for a phase space's spectrum: up to 4096; 0 for 200 */
    int32_t has_plane;
} bitdose_convert_options;

BITDOSE_API void bitdose_convert_options_init(bitdose_convert_options* options, uint64_t size);

/* The endings of the two names choose the formats. `options` may be NULL. `notes`, which may be NULL too, receives as
   much as fits of the lines that say what was read, what was written and what was lost, and a NUL. */
BITDOSE_API int32_t bitdose_convert(char* notes, uint64_t capacity, const char* from_path, const char* to_path,
                                    const bitdose_convert_options* options, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
