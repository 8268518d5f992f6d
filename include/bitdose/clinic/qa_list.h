/* The checks of all the plans in a folder of many patients, with one summary table. docs/physicist/qa.md gives the
 * details. */
#ifndef BITDOSE_CLINIC_QA_LIST_H
#define BITDOSE_CLINIC_QA_LIST_H

#include "bitdose/clinic/qa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Used by one thread at a time. A canceller ends its calls. */
typedef struct bitdose_qa_list bitdose_qa_list;

/* Finds the plans in `folder`, and writes nothing. Each is to be checked with the keys that `settings` has been given,
   which include a "machine". */
BITDOSE_API int32_t bitdose_qa_list_read(bitdose_qa_list** list, const bitdose_qa* settings, const char* folder,
                                         const char* out_folder, bitdose_error* error);
BITDOSE_API void bitdose_qa_list_free(bitdose_qa_list* list);

/* The number of checks, at least 1. 0 for NULL. */
BITDOSE_API uint32_t bitdose_qa_list_count(const bitdose_qa_list* list);

/* 1 if the plans are of several patients, or lie in several exports; 0 for the plans of one export. */
BITDOSE_API int32_t bitdose_qa_list_is_of_many(const bitdose_qa_list* list);

/* How one check ended. Its text lives until that check is run again, or the list is freed. */
typedef struct bitdose_qa_outcome {
    uint64_t size;
    const char* name;   /* of its folder in out_folder */
    const char* reason; /* why it did not pass, or "" */
    int32_t status;     /* BITDOSE_OK, or that of its refusal or error */
    int32_t verdict;    /* a BITDOSE_QA_ value; BITDOSE_QA_NOT_COMPARED unless the status is BITDOSE_OK */
} bitdose_qa_outcome;

BITDOSE_API void bitdose_qa_outcome_init(bitdose_qa_outcome* outcome, uint64_t size);

/* Runs check number `index`, from 0, as bitdose_qa_run does, and writes summary.csv in out_folder anew. What goes wrong
   with that plan is in `outcome`: the call itself fails only if it is cancelled, or cannot write the summary. */
BITDOSE_API int32_t bitdose_qa_list_run(bitdose_qa_outcome* outcome, bitdose_qa_list* list, uint32_t index,
                                        bitdose_engine* engine, const bitdose_run_options* options,
                                        bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
