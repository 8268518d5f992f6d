/* Models of linacs. docs/machines.md describes their files. */
#ifndef BITDOSE_CLINIC_MACHINE_H
#define BITDOSE_CLINIC_MACHINE_H

#include "bitdose/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The name of a generic model, such as "varian-millennium": one for each index from 0, and NULL past the last. It is
   never freed. */
BITDOSE_API const char* bitdose_generic_machine(uint32_t index);

/* Writes a machine file at `path`. `machine` is the name of a generic model, or the path of a machine file, which is
   checked and written again in this release's format. */
BITDOSE_API int32_t bitdose_machine_write(const char* path, const char* machine, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
