/* A host in the part that C and C++ share, with no C library but two functions. Prints the dose hash of job.json. */
#include <bitdose/clinic.h>

#ifdef __cplusplus
extern "C" {
#endif

__declspec(dllimport) int __cdecl puts(const char* line);
__declspec(dllimport) void __cdecl exit(int status);
int _fltused; /* the compiler asks the C library for it */

static bitdose_error error;

static void require(int32_t status) {
    if (status == BITDOSE_OK) return;
    puts(error.message);
    exit(1);
}

static void keep_progress(const bitdose_progress* progress, void* histories) {
    *(uint64_t*)histories = progress->histories_done;
}

void start(void) {
    bitdose_job_file* file;
    bitdose_engine* engine;
    bitdose_run* run;
    bitdose_result* result;
    bitdose_run_options options;
    bitdose_summary summary;
    uint64_t reported_histories = 0;
    bitdose_run_options_init(&options, sizeof options);
    bitdose_summary_init(&summary, sizeof summary);

    require(bitdose_job_file_read(&file, "job.json", &error));
    require(bitdose_job_file_run_options(&options, file, &error));
    options.progress = keep_progress;
    options.progress_payload = &reported_histories;
    require(bitdose_engine_create(&engine, 0, &error));
    require(bitdose_run_start(&run, engine, bitdose_job_file_job(file), &options, &error));
    require(bitdose_run_wait(&result, run, &error));
    require(bitdose_result_summary(&summary, result, &error));
    puts(summary.dose_hash);

    bitdose_result_free(result);
    bitdose_run_free(run);
    bitdose_engine_free(engine);
    bitdose_job_file_free(file);
    exit(reported_histories == options.histories ? 0 : 1);
}

#ifdef __cplusplus
}
#endif
