/* A job read from a JSON file. docs/programmer/jobs.md describes the keys. */
#ifndef BITDOSE_CLINIC_JOB_FILE_H
#define BITDOSE_CLINIC_JOB_FILE_H

#include "bitdose/run.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An engine's job, with its run settings and what a record needs. Changed by one thread at a time. */
typedef struct bitdose_job_file bitdose_job_file;

/* For the whole process: a grid too large to read, or to run on, within so much memory is refused with
   BITDOSE_OUT_OF_MEMORY before it is allocated. Give it the engine's host_memory_mib. Initially 0, for no limit. */
BITDOSE_API void bitdose_limit_grid_memory(uint64_t host_memory_mib);

/* Reads the file and those that it names. BITDOSE_BAD_INPUT names the file and the full key. */
BITDOSE_API int32_t bitdose_job_file_read(bitdose_job_file** file, const char* path, bitdose_error* error);
BITDOSE_API int32_t bitdose_job_file_copy(bitdose_job_file** copy, const bitdose_job_file* file, bitdose_error* error);
BITDOSE_API void bitdose_job_file_free(bitdose_job_file* file);

/* Replaces "histories", "seed", "uncertainty_percent" or a physics key, as if the file had said so. `value` is as it
   would be typed there, such as "1e7" or "false"; text needs no quotes. A call that fails changes nothing.
   "channels" changes what its value names, and keeps the rest; so "true" gives channels to a job that has none.
   "false" takes the channels away. */
BITDOSE_API int32_t bitdose_job_file_set(bitdose_job_file* file, const char* key, const char* value,
                                         bitdose_error* error);

/* The job for bitdose_run_start. It lives as long as `file`, or until "channels" is set, and is not to be freed.
   NULL for NULL, and for a plan whose beams differ in their bolus or couch: no single job computes that. */
BITDOSE_API const bitdose_job* bitdose_job_file_job(const bitdose_job_file* file);

/* Computes any job file and waits for the result; a canceller ends it. For such a plan the result is a sum of runs, as
   from bitdose_result_add, and `options` may ask for no part and no checkpoint. */
BITDOSE_API int32_t bitdose_job_file_run(bitdose_result** result, const bitdose_job_file* file, bitdose_engine* engine,
                                         const bitdose_run_options* options, bitdose_error* error);

/* Sets histories, seed and uncertainty_percent in initialised options. */
BITDOSE_API int32_t bitdose_job_file_run_options(bitdose_run_options* options, const bitdose_job_file* file,
                                                 bitdose_error* error);

/* Describe the phantom, and a material by its number there: BITDOSE_BAD_INPUT past the last. The pointers live as
   long as `file`. An axis has edges only where its voxels are uneven. */
BITDOSE_API int32_t bitdose_job_file_grid(bitdose_grid* grid, const bitdose_job_file* file, bitdose_error* error);
BITDOSE_API int32_t bitdose_job_file_material(bitdose_material* material, const bitdose_job_file* file, uint32_t index,
                                              bitdose_error* error);

/* The voxels that are the rows of the job's channels, without materials or densities; and a channel's name, such as
   "beam 3", or NULL past the last. The pointers live as long as bitdose_job_file_job's. */
BITDOSE_API int32_t bitdose_job_file_scoring_grid(bitdose_grid* grid, const bitdose_job_file* file,
                                                  bitdose_error* error);
BITDOSE_API const char* bitdose_job_file_channel_name(const bitdose_job_file* file, uint32_t index);

/* "Gy" for a job of a plan or beamlets, and else "Gy per history". NULL for NULL. */
BITDOSE_API const char* bitdose_job_file_dose_unit(const bitdose_job_file* file);

/* What the user should be told, such as how many CT numbers were clamped: one line for each index from 0, and NULL
   past the last. It lives as long as `file`. */
BITDOSE_API const char* bitdose_job_file_note(const bitdose_job_file* file, uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
