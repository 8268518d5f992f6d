// In each parser's folder of cases/, a file named good-* is a seed of the fuzzer, and any other is one that it found.
#include <boost/test/unit_test.hpp>

#include "clinic/base/files.hpp"
#include "parsers.hpp"

using namespace bitdose::clinic;
using namespace bitdose::test;

namespace {

template <class Check>
void for_each_fuzz_case(const Check& check) {
    for (const Parser& parser : all_parsers()) {
        const Path folder = path_of(BITDOSE_SOURCE_FOLDER) / "tests/hard_input/cases" / parser.name;
        for (const auto& file : std::filesystem::directory_iterator(folder)) {
            BOOST_TEST_INFO_SCOPE(file.path());
            check(parser, read_file(file.path(), mebibyte), text_of(file.path().filename()).starts_with("good-"));
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_CASE(good_cases_are_read_and_the_others_refused) {
    for_each_fuzz_case([](const Parser& parser, const std::string& bytes, bool is_good) {
        const auto refusal = parser.refusal_of(bytes);
        BOOST_TEST(refusal.has_value() != is_good, refusal.value_or("it was read"));
    });
}

BOOST_AUTO_TEST_CASE(cases_cut_anywhere_are_read_or_refused) {
    for_each_fuzz_case([](const Parser& parser, std::string_view bytes, bool /*is_good*/) {
        for (std::size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 100) {
            BOOST_CHECK_NO_THROW(static_cast<void>(parser.refusal_of(bytes.substr(0, size))));
        }
    });
}
