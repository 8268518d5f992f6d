#include "clinic/io/export/file_facts.hpp"

#include "bitdose/clinic/file_facts.h"
#include "clinic/api/boundary.hpp"
#include "clinic/io/logs/log_facts.hpp"

using namespace bitdose::clinic;

struct bitdose_file_facts {
    std::string text;
};

int32_t bitdose_file_facts_read(bitdose_file_facts** facts, const char* path, bitdose_error* error) {
    return create(facts, "facts", error, [&] {
        const Path file = required_path(path);
        return bitdose_file_facts{within(path, [&] { return file_facts_json(file); })};
    });
}

int32_t bitdose_log_facts_read(bitdose_file_facts** facts, const char* path, const char* name, bitdose_error* error) {
    return create(facts, "facts", error, [&] {
        const Path file = required_path(path);
        const std::string_view own_name = required(name, "name");
        return bitdose_file_facts{within(path, [&] { return log_facts_json(file, own_name); })};
    });
}

void bitdose_file_facts_free(bitdose_file_facts* facts) { delete facts; }

const char* bitdose_file_facts_text(const bitdose_file_facts* facts) {
    return facts == nullptr ? nullptr : facts->text.c_str();
}
