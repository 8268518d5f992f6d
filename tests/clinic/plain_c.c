/* The headers are C99. */
#include <bitdose/clinic.h>

int32_t read_without_path_from_c(bitdose_error* error) {
    bitdose_job_file* file = 0;
    return bitdose_job_file_read(&file, 0, error);
}
