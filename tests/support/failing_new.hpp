// Replaces operator new with one that fails on demand. One file of a test program includes this.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace bitdose::test {

/// The allocation that finds 0 here fails.
inline std::atomic<std::int64_t> allocations_left{-1};

/// oneTBB allocates while it starts a worker thread, and waits for ever if that throws. No caller can prevent it.
inline bool is_in_tbb(const void* code) {
    Dl_info found{};
    return dladdr(code, &found) != 0 && std::strstr(found.dli_fname, "libtbb.so") != nullptr;
}

inline void* allocate(std::size_t size, const void* caller) {
    void* memory = allocations_left-- == 0 && !is_in_tbb(caller) ? nullptr : std::malloc(size == 0 ? 1 : size);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace bitdose::test

[[gnu::visibility("default"), gnu::noinline]] void* operator new(std::size_t size) {
    return bitdose::test::allocate(size, __builtin_return_address(0));
}

[[gnu::visibility("default"), gnu::noinline]] void* operator new[](std::size_t size) {
    return bitdose::test::allocate(size, __builtin_return_address(0));
}

// Not inlined, or GCC takes these for mismatched with new.
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete[](void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete[](void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
