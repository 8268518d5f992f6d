/* Slices, depth doses and profiles of doses, as pictures or tables. docs/physicist/plot.md gives the details. */
#ifndef BITDOSE_CLINIC_PLOT_H
#define BITDOSE_CLINIC_PLOT_H

#include "bitdose/clinic/dose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For one thread at a time. */
typedef struct bitdose_plot bitdose_plot;

enum { BITDOSE_PLOT_SLICE = 0, BITDOSE_PLOT_DEPTH_DOSE = 1, BITDOSE_PLOT_PROFILE = 2 };
enum { BITDOSE_AXIS_USUAL = 0, BITDOSE_AXIS_X = 1, BITDOSE_AXIS_Y = 2, BITDOSE_AXIS_Z = 3 };

typedef struct bitdose_plot_options {
    uint64_t size;
    int32_t kind; /* a BITDOSE_PLOT_ */
    /* A BITDOSE_AXIS_: a line's direction, or a slice's normal. Usually a depth dose runs along z and a profile along
       x; a picture has all three slices, and a table the one normal to z. */
    int32_t axis;
    /* The point that it passes through. A coordinate that is NaN, as each is initially, is that of the first dose's
       maximum; for a line, that of the beam's centre there. */
    double point_mm[3];
    const char* ct_folder; /* a CT series to draw under slices, or NULL */
    int32_t relative;      /* 1: each dose in percent of its own maximum in the plot */
    int32_t reserved;      /* 0 */
} bitdose_plot_options;

BITDOSE_API void bitdose_plot_options_init(bitdose_plot_options* options, uint64_t size);

BITDOSE_API int32_t bitdose_plot_create(bitdose_plot** plot, const bitdose_plot_options* options, bitdose_error* error);
BITDOSE_API void bitdose_plot_free(bitdose_plot* plot);

/* Copies `dose`. Refuses one in another unit than those before it, unless the plot is relative. */
BITDOSE_API int32_t bitdose_plot_add(bitdose_plot* plot, const bitdose_dose* dose, const char* label,
                                     bitdose_error* error);

/* Writes NAME.png, NAME.svg or NAME.csv. */
BITDOSE_API int32_t bitdose_plot_write(const char* path, const bitdose_plot* plot, bitdose_error* error);

#ifdef __cplusplus
}
#endif
#endif
