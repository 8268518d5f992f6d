// One way into each parser, for the fuzzer and for the test that replays its cases.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bitdose::test {

struct Parser {
    std::string_view name;  ///< also of its folder in cases/
    void (*read)(std::string_view bytes);

    /// Nothing where the bytes are read. Lets through any exception but a refusal of bad input.
    [[nodiscard]] std::optional<std::string> refusal_of(std::string_view bytes) const;
};

std::span<const Parser> all_parsers();

}  // namespace bitdose::test
