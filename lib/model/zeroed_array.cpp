#include "model/zeroed_array.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace bitdose {

void advise_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t page_bytes = std::size_t{2} << 20U;
    if (std::align(page_bytes, page_bytes, memory, bytes) != nullptr)
        madvise(memory, bytes / page_bytes * page_bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace bitdose
