#include "clinic/api/boundary.hpp"
#include "clinic/report/printable.hpp"
#include "clinic/workflows/commissioning.hpp"
#include "support/tasks.hpp"

using namespace bitdose::clinic;

namespace {

constexpr bitdose_commission_options usual_commission_options{.size = sizeof(bitdose_commission_options),
                                                              .seed = 1,
                                                              .effort = 1,
                                                              .audit_share = 0,
                                                              .use_every_device = 0,
                                                              .threads = 0,
                                                              .log = nullptr,
                                                              .log_payload = nullptr,
                                                              .warn = nullptr};

Tank tank_with_options(bitdose_engine* engine, const bitdose_commission_options& options) {
    if (!(options.effort >= 0.001 && options.effort <= 100))
        refuse_field("effort", "{:g} is not from 0.001 to 100", options.effort);
    const auto announce = [&options](const std::string& line) {
        if (options.log != nullptr) options.log(report::printable(line).c_str(), options.log_payload);
    };
    const auto warn = [&options, announce](const std::string& line) {
        if (options.warn == nullptr) return announce("warning: " + line);
        options.warn(report::printable(line).c_str(), options.log_payload);
    };
    return {.engine = required(engine, "engine"),
            .seed = options.seed,
            .effort = options.effort,
            .audit_share = options.audit_share,
            .uses_every_device = options.use_every_device != 0,
            .announce = announce,
            .warn = warn};
}

}  // namespace

void bitdose_commission_options_init(bitdose_commission_options* options, uint64_t size) {
    init_struct(options, size, usual_commission_options);
}

int32_t bitdose_commission_check(const char* machine_path, const char* clinic_path, bitdose_error* error) {
    return guarded(error, [&] { read_commissioning(required_path(machine_path), required_path(clinic_path)); });
}

int32_t bitdose_commission(int32_t* passes, const char* machine_path, const char* clinic_path, bitdose_engine* engine,
                           const bitdose_commission_options* options, bitdose_error* error) {
    return guarded(error, [&] {
        *required(passes, "passes") = 0;
        const auto settings =
            options == nullptr ? usual_commission_options : read_struct(options, "options", usual_commission_options);
        const Tank tank = tank_with_options(engine, settings);
        const Path target = required_path(machine_path);
        const MachineMeasurements measured = read_commissioning(target, required_path(clinic_path));
        bitdose::in_own_arena(settings.threads, [&] { *passes = run_commissioning(target, measured, tank) ? 1 : 0; });
    });
}
