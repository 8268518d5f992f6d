/* A patient, a plan and a machine together, to compute or to check. docs/programmer/objects.md gives the details. */
#ifndef BITDOSE_CLINIC_CASE_H
#define BITDOSE_CLINIC_CASE_H

#include "bitdose/clinic/job_file.h"
#include "bitdose/clinic/machine.h"
#include "bitdose/clinic/patient.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each may be NULL. A call copies what it needs of them. */
typedef struct bitdose_case {
    uint64_t size;
    const bitdose_patient* patient;
    const bitdose_plan* plan;
    const bitdose_machine* machine;
} bitdose_case;

BITDOSE_API void bitdose_case_init(bitdose_case* subject, uint64_t size);

/* A job from its JSON, whose paths start from `folder`, or with NULL from the working one. `subject` may be NULL. Its
   patient stands for the keys "ct" and "structures" of "phantom", and its plan and machine for those of "source". */
BITDOSE_API int32_t bitdose_job_file_parse(bitdose_job_file** file, const char* text, const char* folder,
                                           const bitdose_case* subject, bitdose_error* error);

/* In the place of bitdose_qa_read. With `out_folder` NULL, the check writes nothing. */
BITDOSE_API int32_t bitdose_qa_take(bitdose_qa* qa, const bitdose_case* subject, const char* out_folder,
                                    bitdose_error* error);

/* After bitdose_qa_run: what dose.dcm holds, with its uncertainties. */
BITDOSE_API int32_t bitdose_qa_dose(bitdose_dose** dose, const bitdose_qa* qa, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
