// Test data that the project may not ship.
#pragma once

#include <boost/test/unit_test.hpp>
#include <filesystem>

namespace bitdose::test {

inline std::filesystem::path shared_path(const std::filesystem::path& relative) {
    return std::filesystem::path(BITDOSE_SHARED_FOLDER) / relative;
}

/// A decorator that skips a test, and says so, where that file or folder is absent.
inline auto needs_shared(const std::filesystem::path& relative) {
    return boost::unit_test::precondition([relative](boost::unit_test::test_unit_id) {
        boost::test_tools::assertion_result present(std::filesystem::exists(shared_path(relative)));
        if (!present) BOOST_TEST_MESSAGE("skipped: " << shared_path(relative).string() << " is absent");
        return present;
    });
}

}  // namespace bitdose::test
