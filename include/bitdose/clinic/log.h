/* Delivery logs, and the plan that each is of. A check takes them by its key "log". docs/physicist/logs.md gives the
 * details. */
#ifndef BITDOSE_CLINIC_LOG_H
#define BITDOSE_CLINIC_LOG_H

#include "bitdose/clinic/file_facts.h"
#include "bitdose/clinic/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BITDOSE_LOG_NONE = 0,
    BITDOSE_LOG_TRAJECTORY = 1,
    BITDOSE_LOG_DYNALOG = 2,
    BITDOSE_LOG_TRF = 3,
    BITDOSE_LOG_TREATMENT_RECORD = 4,
    BITDOSE_LOG_COMPANION = 5 /* read with another file: a Dynalog's bank B, or a trajectory log's text */
};

/* A BITDOSE_LOG_ value, by the file's first bytes. A file that is no log is no error. */
BITDOSE_API int32_t bitdose_log_format(int32_t* format, const char* path, bitdose_error* error);

/* What the name and the first bytes of a log tell, even of a damaged one: its time, its bank and its plan. It is for a
 * program that keeps at `path` a file that came as `name`. A file that is no log has the kind "none". */
BITDOSE_API int32_t bitdose_log_facts_read(bitdose_file_facts** facts, const char* path, const char* name,
                                           bitdose_error* error);

/* One log, with its companion. It does not change, so any threads may use it. */
typedef struct bitdose_log bitdose_log;

/* Refuses a log that is damaged, and a Dynalog whose other bank's file does not lie beside it. */
BITDOSE_API int32_t bitdose_log_read(bitdose_log** log, const char* path, bitdose_error* error);
BITDOSE_API void bitdose_log_free(bitdose_log* log);

/* The SOP instance UID of the plan that it names, or empty. It lives as long as `log`. */
BITDOSE_API const char* bitdose_log_plan_uid(const bitdose_log* log);

/* 0 for a log in which no monitor units were given, such as that of a cone-beam scan. */
BITDOSE_API int32_t bitdose_log_gives_dose(const bitdose_log* log);

/* BITDOSE_OK if a check of `plan` would take the log. Else BITDOSE_MISMATCH, with the reason. */
BITDOSE_API int32_t bitdose_log_match(const bitdose_log* log, const bitdose_plan* plan, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
