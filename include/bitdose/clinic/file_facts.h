/* What a DICOM file is, and what it refers to: for a program that sorts files as they arrive. docs/physicist/dicom.md
   gives the keys. */
#ifndef BITDOSE_CLINIC_FILE_FACTS_H
#define BITDOSE_CLINIC_FILE_FACTS_H

#include "bitdose/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Never changes, so threads may share one. */
typedef struct bitdose_file_facts bitdose_file_facts;

/* Refuses a DICOM file that is damaged or cut short. Any other file has the kind "none". */
BITDOSE_API int32_t bitdose_file_facts_read(bitdose_file_facts** facts, const char* path, bitdose_error* error);
BITDOSE_API void bitdose_file_facts_free(bitdose_file_facts* facts);

/* A JSON object. It lives as long as `facts`. NULL for NULL. */
BITDOSE_API const char* bitdose_file_facts_text(const bitdose_file_facts* facts);

#ifdef __cplusplus
}
#endif
#endif
