// Threads inherit their creator's floating-point mode, so CTest gives each of these a process of its own.
#include <boost/test/unit_test.hpp>
#include <cfenv>
#include <clocale>
#include <locale>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "reproducibility/calculation.hpp"

using namespace bitdose::test;

namespace {

std::string host_state() {
    std::string state = std::to_string(std::fegetround()) + ' ' + std::to_string(fegetexcept()) + ' ' +
                        std::to_string(std::fetestexcept(FE_ALL_EXCEPT)) + ' ' + std::setlocale(LC_ALL, nullptr) + ' ' +
                        std::locale().name();
#ifdef __x86_64__
    state += ' ' + std::to_string(_mm_getcsr());
#endif
    return state;
}

/// The CPU comes first, since PoCL installs a handler for floating-point traps.
void check_pins_and_state() {
    for (const char* devices : {"cpu", "opencl"}) {
        for (const char* name : {"photon", "every-option"}) {
            const std::string before = host_state();
            const std::string bits = compute(open_engine({.devices = devices}), pinned_job(name)).bits;
            const std::string after = host_state();
            BOOST_TEST(bits == pinned_bits(name), name << " on " << devices << " gave " << bits);
            BOOST_TEST(after == before);
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(host, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(flushes_to_zero) {
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#else
    __asm__ volatile("msr fpcr, %0" : : "r"(std::uint64_t{1} << 24U));
#endif
    check_pins_and_state();
}

BOOST_AUTO_TEST_CASE(rounds_otherwise) {
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        BOOST_TEST_REQUIRE(std::fesetround(mode) == 0);
        check_pins_and_state();
    }
}

BOOST_AUTO_TEST_CASE(traps) {
    std::feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW) == -1)
        BOOST_TEST_MESSAGE("skipped: this processor has no floating-point traps");
    check_pins_and_state();
}

BOOST_AUTO_TEST_CASE(writes_decimal_commas) {
    std::locale::global(std::locale("de_DE"));
    BOOST_TEST_REQUIRE(std::localeconv()->decimal_point == ",");
    check_pins_and_state();
}

BOOST_AUTO_TEST_SUITE_END()
