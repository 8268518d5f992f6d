/* Fitting a machine's model to a clinic's measurements. docs/physicist/commissioning.md describes the files. */
#ifndef BITDOSE_CLINIC_COMMISSION_H
#define BITDOSE_CLINIC_COMMISSION_H

#include "bitdose/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bitdose_commission_options {
    uint64_t size;
    uint64_t seed;            /* initially 1 */
    double effort;            /* 0.001 to 100, initially 1: the histories are in proportion to it */
    double audit_share;       /* as in bitdose_run_options */
    int32_t use_every_device; /* likewise */
    uint32_t threads;         /* for the fit itself; 0: one for each core */
    bitdose_log_callback log; /* receives each step, then the warnings and pass rates; may be NULL */
    void* log_payload;
    bitdose_log_callback warn; /* if not NULL, receives the warnings in the place of `log`, with the same payload */
} bitdose_commission_options;

BITDOSE_API void bitdose_commission_options_init(bitdose_commission_options* options, uint64_t size);

/* Finds, without an engine, what would stop bitdose_commission: a fault in the clinic's file or in its scans, or an
   output that cannot be written. */
BITDOSE_API int32_t bitdose_commission_check(const char* machine_path, const char* clinic_path, bitdose_error* error);

/* Takes minutes. Writes the machine file NAME.json, with NAME.report.html and NAME.report.json; no device or number of
   threads changes them. `passes` receives 1 if every beam meets its measurements, else 0. A model that fails does not
   replace a good one: its files are then those of NAME.failed.json. `options` may be NULL. */
BITDOSE_API int32_t bitdose_commission(int32_t* passes, const char* machine_path, const char* clinic_path,
                                       bitdose_engine* engine, const bitdose_commission_options* options,
                                       bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
