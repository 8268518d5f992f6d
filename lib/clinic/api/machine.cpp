#include "clinic/api/boundary.hpp"
#include "clinic/machine/machine_file.hpp"

using namespace bitdose::clinic;

const char* bitdose_generic_machine(uint32_t index) {
    const char* name = nullptr;
    guarded(nullptr, [&] {
        // Each name views a whole string literal.
        if (index < generic_machine_names().size()) name = generic_machine_names()[index].data();
    });
    return name;
}

int32_t bitdose_machine_write(const char* path, const char* machine, bitdose_error* error) {
    return guarded(error, [&] {
        const Path target = required_path(path);
        check_writable(target, 0);
        write_machine(target, open_machine(required(machine, "machine")));
    });
}
