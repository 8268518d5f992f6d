/* Models of linacs. docs/physicist/machines.md describes their files. */
#ifndef BITDOSE_CLINIC_MACHINE_H
#define BITDOSE_CLINIC_MACHINE_H

#include "bitdose/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Never changes, so threads may share one. */
typedef struct bitdose_machine bitdose_machine;

/* `name_or_path` is the name of a generic model, or the path of a machine file. `text` is what such a file holds. */
BITDOSE_API int32_t bitdose_machine_read(bitdose_machine** machine, const char* name_or_path, bitdose_error* error);
BITDOSE_API int32_t bitdose_machine_parse(bitdose_machine** machine, const char* text, bitdose_error* error);
BITDOSE_API void bitdose_machine_free(bitdose_machine* machine);

/* As a machine file of this release, with every number exact. It lives as long as `machine`. NULL for NULL. */
BITDOSE_API const char* bitdose_machine_text(const bitdose_machine* machine);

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
