/* A host of both libraries: prints the dose hash of a job file. On x86 it flushes denormals and rounds upwards, which
   must neither reach the dose nor be undone. */
#include <bitdose/clinic.h>
#include <stdio.h>

#ifdef __SSE__
#include <xmmintrin.h>
static unsigned int float_mode(void) { return _mm_getcsr() & ~(unsigned int)_MM_EXCEPT_MASK; }
static void set_odd_float_mode(void) { _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_ROUND_UP); }
#else
static unsigned int float_mode(void) { return 0; }
static void set_odd_float_mode(void) {}
#endif

static int32_t compute(bitdose_summary* summary, const char* path, bitdose_error* error) {
    bitdose_job_file* file = NULL;
    bitdose_engine* engine = NULL;
    bitdose_run* run = NULL;
    bitdose_result* result = NULL;
    bitdose_engine_options devices;
    bitdose_run_options options;
    bitdose_engine_options_init(&devices, sizeof devices);
    bitdose_run_options_init(&options, sizeof options);
    devices.devices = "cpu";

    int32_t status = bitdose_job_file_read(&file, path, error);
    if (!status) status = bitdose_job_file_run_options(&options, file, error);
    if (!status) status = bitdose_engine_create(&engine, &devices, error);
    if (!status) status = bitdose_run_start(&run, engine, bitdose_job_file_job(file), &options, error);
    if (!status) status = bitdose_run_wait(&result, run, error);
    if (!status) status = bitdose_result_summary(summary, result, error);

    bitdose_result_free(result);
    bitdose_run_free(run);
    bitdose_engine_free(engine);
    bitdose_job_file_free(file);
    return status;
}

int main(int count, char** words) {
    bitdose_error error;
    bitdose_summary summary;
    set_odd_float_mode();
    const unsigned int mode = float_mode();
    bitdose_summary_init(&summary, sizeof summary);
    if (compute(&summary, count == 2 ? words[1] : NULL, &error) != BITDOSE_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    if (float_mode() != mode) {
        fprintf(stderr, "The floating-point mode was %x, and is now %x.\n", mode, float_mode());
        return 1;
    }
    printf("dose hash %s\n", summary.dose_hash);
    return 0;
}
