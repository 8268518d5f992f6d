/* The check of a DICOM plan against its planning system's dose. docs/physicist/qa.md gives the details. */
#ifndef BITDOSE_CLINIC_QA_H
#define BITDOSE_CLINIC_QA_H

#include "bitdose/run.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Serves one check: set, read, run, and then get what it found. Used by one thread at a time, but for
   bitdose_qa_cancel. */
typedef struct bitdose_qa bitdose_qa;

BITDOSE_API int32_t bitdose_qa_create(bitdose_qa** qa, bitdose_error* error);
BITDOSE_API void bitdose_qa_free(bitdose_qa* qa);

/* Sets a key of docs/physicist/qa.md, such as "phantom" or "uncertainty_percent", as for bitdose_job_file_set. The key
   "settings" names a clinic's settings file, and any other key takes the place of that file's. Each "machine" opens one
   more to choose from: a file, a generic model's name, or either after NAME=. */
BITDOSE_API int32_t bitdose_qa_set(bitdose_qa* qa, const char* key, const char* value, bitdose_error* error);

/* Reads and checks the files in `folder`, and makes `out_folder`. `machine` is one more value of that key, or NULL or
   empty. It needs no device, so an engine may be opened meanwhile. */
BITDOSE_API int32_t bitdose_qa_read(bitdose_qa* qa, const char* folder, const char* machine, const char* out_folder,
                                    bitdose_error* error);

/* Computes the dose, judges it, and writes dose.dcm, its record, report.html and report.json. A plan that fails its
   check is still BITDOSE_OK. Of `options`, which may be NULL, it takes progress, audit_share and use_every_device. */
BITDOSE_API int32_t bitdose_qa_run(bitdose_qa* qa, bitdose_engine* engine, const bitdose_run_options* options,
                                   bitdose_error* error);

/* From any thread: asks bitdose_qa_run to end with BITDOSE_CANCELLED, and returns at once. */
BITDOSE_API void bitdose_qa_cancel(bitdose_qa* qa);

/* One line for each index from 0, and NULL past the last. The run may add to those from reading. The text lives until
   the next call that changes `qa`. */
BITDOSE_API const char* bitdose_qa_warning(const bitdose_qa* qa, uint32_t index);

/* Likewise, those warnings that keep the plan from passing. After the run, a verdict of BITDOSE_QA_NOT_COMPARED has at
   least one, unless the key "dose" is "none". */
BITDOSE_API const char* bitdose_qa_reason(const bitdose_qa* qa, uint32_t index);

/* Likewise, after the run: what explains the difference between the doses, in sentences, the weightiest first. */
BITDOSE_API const char* bitdose_qa_diagnosis(const bitdose_qa* qa, uint32_t index);

/* Likewise, after the run: what could not be checked, and why. */
BITDOSE_API const char* bitdose_qa_not_checked(const bitdose_qa* qa, uint32_t index);

/* Likewise, once read with the key "log": each beam that some fraction has no log of. The check would fail on it. */
BITDOSE_API const char* bitdose_qa_undelivered_beam(const bitdose_qa* qa, uint32_t index);

/* A plan passes only within every tolerance. One that is not compared has no level. */
enum {
    BITDOSE_LEVEL_NONE = 0,
    BITDOSE_LEVEL_WITHIN_TOLERANCE = 1,
    BITDOSE_LEVEL_OUT_OF_TOLERANCE = 2,
    BITDOSE_LEVEL_ACTION = 3
};

enum { BITDOSE_QA_NOT_COMPARED = 0, BITDOSE_QA_PASS = 1, BITDOSE_QA_FAIL = 2 };

typedef struct bitdose_qa_summary {
    uint64_t size;
    uint64_t histories;
    double uncertainty_percent;
    double elapsed_s;
    int32_t verdict;    /* a BITDOSE_QA_ value */
    uint32_t fractions; /* that every dose is for */
    uint32_t check_count;
    uint32_t structure_count;
    int32_t level; /* a BITDOSE_LEVEL_ value: that of the worst check */
    uint32_t beam_count;
    int32_t has_planned_dose; /* 0 where the plan is judged by its point doses alone, or not at all */
    int32_t reserved;
} bitdose_qa_summary;

BITDOSE_API void bitdose_qa_summary_init(bitdose_qa_summary* summary, uint64_t size);
BITDOSE_API int32_t bitdose_qa_get_summary(bitdose_qa_summary* summary, const bitdose_qa* qa, bitdose_error* error);

/* One condition of the verdict. Pointers here and below live as long as `qa`. */
typedef struct bitdose_qa_check {
    uint64_t size;
    const char* name;
    double value_percent; /* `value` and `tolerance`; if their unit is another, in percent of the tolerance */
    double limit_percent;
    int32_t is_gamma;
    int32_t passes;
    const char* kind; /* as in report.json, such as "beam" */
    const char* unit; /* of the next four: "%", "mm", "Gy", or in UTF-8 degrees or cubic centimetres */
    double value;     /* the share of points that pass gamma, a goal's figure, or the excess over the planned dose */
    double tolerance;
    double action_limit;
    double sigma;  /* of the value, from noise */
    int32_t bound; /* what the limits hold: 0 the value's size, -1 its least, 1 its most */
    int32_t level; /* a BITDOSE_LEVEL_ value */
} bitdose_qa_check;

BITDOSE_API void bitdose_qa_check_init(bitdose_qa_check* check, uint64_t size);
BITDOSE_API int32_t bitdose_qa_get_check(bitdose_qa_check* check, const bitdose_qa* qa, uint32_t index,
                                         bitdose_error* error);

/* One beam's part in the planned dose, by the fit. */
typedef struct bitdose_qa_beam {
    uint64_t size;
    const char* name;
    double fitted_weight; /* the planned dose holds this many times the beam's computed dose */
    double fitted_sigma;  /* which allows for what the two calculations differ by otherwise */
    int32_t number;
    int32_t is_fitted; /* 0 without a planned dose, and where the fit cannot tell */
} bitdose_qa_beam;

BITDOSE_API void bitdose_qa_beam_init(bitdose_qa_beam* beam, uint64_t size);
BITDOSE_API int32_t bitdose_qa_get_beam(bitdose_qa_beam* beam, const bitdose_qa* qa, uint32_t index,
                                        bitdose_error* error);

/* A structure's dose-volume histogram. dNN_gy is the least dose in the hottest NN percent. */
typedef struct bitdose_qa_dvh {
    uint64_t size;
    const char* name;
    const char* kind; /* DICOM's interpreted type, such as "PTV" */
    double volume_cm3;
    double covered_percent; /* of that volume, inside every planned dose's grid; the doses are of that part */
    double mean_gy;
    double min_gy;
    double max_gy;
    double d98_gy;
    double d95_gy;
    double d50_gy;
    double d2_gy;
    double bin_gy;
    uint64_t bin_count;
    const double* volume_percent; /* item i: the share that has at least i times bin_gy */
} bitdose_qa_dvh;

BITDOSE_API void bitdose_qa_dvh_init(bitdose_qa_dvh* dvh, uint64_t size);

/* Of the computed dose or, where `planned` is 1, of the planning system's. */
BITDOSE_API int32_t bitdose_qa_get_dvh(bitdose_qa_dvh* dvh, const bitdose_qa* qa, uint32_t index, int32_t planned,
                                       bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
