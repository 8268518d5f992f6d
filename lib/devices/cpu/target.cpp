// Compiled once for each target, with BITDOSE_TARGET set to its name.
#include "devices/cpu/wavefront.hpp"

#define BITDOSE_QUOTE(name) #name
#define BITDOSE_NAME_OF(name) BITDOSE_QUOTE(name)

namespace bitdose::devices::cpu::BITDOSE_TARGET {
namespace {

void transport(const Assignment& assignment) { Wavefront(assignment).run(); }

void digest_primitives(std::uint32_t* digests, std::uint32_t count) {
    for (std::uint32_t first = 0; first < count; first += lane_count)
        store_word(digests + first, primitives_digest(lane_numbers() + first));
}

}  // namespace

extern const Target target;
constinit const Target target{BITDOSE_NAME_OF(BITDOSE_TARGET), lane_count, transport, digest_primitives};

}  // namespace bitdose::devices::cpu::BITDOSE_TARGET
