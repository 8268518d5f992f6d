// Keeps exceptions from crossing into C.
#pragma once

#include <cstdint>
#include <functional>

#include "clinic/base/failure.hpp"

namespace bitdose::clinic {

/// Runs `body` in the strict floating-point mode, and turns any exception into a status and a message.
std::int32_t run_guarded(bitdose_error* error, const std::function<void()>& body) noexcept;

template <class Body>
std::int32_t guarded(bitdose_error* error, const Body& body) noexcept {
    return run_guarded(error, std::cref(body));  // a reference is stored without allocating
}

}  // namespace bitdose::clinic
