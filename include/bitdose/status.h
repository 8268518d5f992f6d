/* How calls report failure. */
#ifndef BITDOSE_STATUS_H
#define BITDOSE_STATUS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On Windows the libraries are 64-bit, and functions and callbacks have that system's default calling convention. */
#if defined(_WIN32) && defined(BITDOSE_BUILDING)
#define BITDOSE_API /* the linker's script lists the exports */
#elif defined(_WIN32)
#define BITDOSE_API __declspec(dllimport)
#else
#define BITDOSE_API __attribute__((visibility("default")))
#endif

/* What a function that returns int32_t reports. Later releases may add codes: all but BITDOSE_OK are failures. */
enum {
    BITDOSE_OK = 0,
    BITDOSE_BAD_INPUT = 2,     /* bitdose_error_field names the field or argument at fault */
    BITDOSE_FAILED = 3,        /* any failure that has no code of its own */
    BITDOSE_NO_DEVICE = 4,     /* a device or CPU target that was asked for is absent or not trusted */
    BITDOSE_OUT_OF_MEMORY = 5, /* on the host, or past the engine's limit */
    BITDOSE_CANCELLED = 6,
    BITDOSE_MISMATCH = 7 /* an audit found two devices that disagree, or a record does not match */
};

/* The last argument of each call that can fail; may be NULL. The caller owns it. Its layout never changes. */
typedef struct bitdose_error {
    int32_t status;
    char message[1020]; /* NUL-terminated; empty on success */
} bitdose_error;

/* A message reads "place: field: problem", less the parts that it lacks. The field is the setting or argument at
   fault, such as "energy_mev" or "sources[1].weight", and the place is what holds it, such as a file. Where the field
   is "", the problem is the whole message. Both texts lie in `error`. */
BITDOSE_API const char* bitdose_error_field(const bitdose_error* error);
BITDOSE_API const char* bitdose_error_problem(const bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
