// libFuzzer's entry. The environment's BITDOSE_PARSER names the parser.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
    using namespace bitdose::test;
    static const Parser parser = [] {
        const char* name = std::getenv("BITDOSE_PARSER");
        const auto found = std::ranges::find(all_parsers(), name != nullptr ? name : "", &Parser::name);
        if (found == all_parsers().end()) throw std::invalid_argument("BITDOSE_PARSER must name a folder of cases/");
        return *found;
    }();
    static_cast<void>(parser.refusal_of({reinterpret_cast<const char*>(bytes), count}));
    return 0;
}
