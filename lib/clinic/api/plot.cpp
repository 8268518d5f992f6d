#include "clinic/report/plot.hpp"

#include "clinic/api/boundary.hpp"
#include "clinic/api/dose_handle.hpp"

using namespace bitdose::clinic;

struct bitdose_plot {
    report::Plot contents;
};

namespace {

constexpr bitdose_plot_options usual_plot_options{.size = 0,
                                                  .kind = BITDOSE_PLOT_SLICE,
                                                  .axis = BITDOSE_AXIS_USUAL,
                                                  .point_mm = {NAN, NAN, NAN},
                                                  .ct_folder = nullptr,
                                                  .relative = 0,
                                                  .reserved = 0};

report::Plot empty_plot(const bitdose_plot_options& options) {
    if (options.kind < BITDOSE_PLOT_SLICE || options.kind > BITDOSE_PLOT_PROFILE) {
        refuse_field("options.kind", "{} is no BITDOSE_PLOT_", options.kind);
    }
    if (options.axis < BITDOSE_AXIS_USUAL || options.axis > BITDOSE_AXIS_Z) {
        refuse_field("options.axis", "{} is no BITDOSE_AXIS_", options.axis);
    }
    report::Plot plot;
    plot.kind = static_cast<report::PlotKind>(options.kind);
    if (options.axis != BITDOSE_AXIS_USUAL) plot.axis = options.axis - BITDOSE_AXIS_X;
    std::copy_n(options.point_mm, 3, plot.point_mm.begin());
    plot.is_relative = options.relative != 0;
    if (options.ct_folder != nullptr) plot.ct_folder = path_of(options.ct_folder);
    return plot;
}

}  // namespace

void bitdose_plot_options_init(bitdose_plot_options* options, uint64_t size) {
    init_struct(options, size, usual_plot_options);
}

int32_t bitdose_plot_create(bitdose_plot** plot, const bitdose_plot_options* options, bitdose_error* error) {
    return create(plot, "plot", error, [&] { return empty_plot(read_struct(options, "options", usual_plot_options)); });
}

void bitdose_plot_free(bitdose_plot* plot) { delete plot; }

int32_t bitdose_plot_add(bitdose_plot* plot, const bitdose_dose* dose, const char* label, bitdose_error* error) {
    return guarded(error, [&] {
        report::add_dose(required(plot, "plot")->contents, required(dose, "dose")->contents, required(label, "label"));
    });
}

int32_t bitdose_plot_write(const char* path, const bitdose_plot* plot, bitdose_error* error) {
    return guarded(error, [&] { report::write_plot(required_path(path), required(plot, "plot")->contents); });
}
