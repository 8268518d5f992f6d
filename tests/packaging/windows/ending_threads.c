/* A host whose threads each wait for a run and end, just as the run's own thread does. Neither may block the other. */
#include <bitdose/clinic.h>
#include <windows.h>

enum { RUN_COUNT = 500, PATIENCE_MS = 60000 };

static DWORD WINAPI wait_for_run(void* run) { return (DWORD)bitdose_run_wait(NULL, run, NULL); }

int main(int count, char** words) {
    bitdose_job_file* file = NULL;
    bitdose_engine* engine = NULL;
    bitdose_run_options options;
    bitdose_run_options_init(&options, sizeof options);
    options.histories = 1;
    if (count != 2 || bitdose_job_file_read(&file, words[1], NULL) || bitdose_engine_create(&engine, NULL, NULL))
        return 1;
    for (int i = 0; i < RUN_COUNT; ++i) {
        bitdose_run* run = NULL;
        if (bitdose_run_start(&run, engine, bitdose_job_file_job(file), &options, NULL)) return 1;
        const HANDLE waiter = CreateThread(NULL, 0, wait_for_run, run, 0, NULL);
        /* exit() would wait for the loader's lock too. */
        if (WaitForSingleObject(waiter, PATIENCE_MS) != WAIT_OBJECT_0) TerminateProcess(GetCurrentProcess(), 1);
        CloseHandle(waiter);
        bitdose_run_free(run);
    }
    bitdose_engine_free(engine);
    bitdose_job_file_free(file);
    return 0;
}
