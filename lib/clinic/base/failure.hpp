// The exception that carries a status of the C interface.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "bitdose/status.h"

namespace bitdose::clinic {

struct Failure : std::runtime_error {
    Failure(std::int32_t code, const std::string& message) : std::runtime_error(message), status(code) {}
    std::int32_t status;
};

template <class... Values>
[[noreturn]] void fail(std::int32_t status, fmt::format_string<Values...> format, Values&&... values) {
    throw Failure(status, fmt::format(format, std::forward<Values>(values)...));
}

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
    fail(BITDOSE_BAD_INPUT, format, std::forward<Values>(values)...);
}

/// Puts `place`, a file or a key, before the message of any Failure of `body`.
template <class Body>
auto within(std::string_view place, const Body& body) {
    try {
        return body();
    } catch (const Failure& failure) {
        fail(failure.status, "{}: {}", place, failure.what());
    }
}

}  // namespace bitdose::clinic
