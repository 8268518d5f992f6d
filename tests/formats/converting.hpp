// A temporary folder in which files are converted, and named by jobs.
#pragma once

#include <bitdose/clinic.h>

#include <boost/test/unit_test.hpp>

#include "clinic/read_job.hpp"
#include "support/shared_data.hpp"
#include "transport/computed.hpp"

namespace bitdose::test {

struct Converting : Scratch {
    Converting() { bitdose_convert_options_init(&options, sizeof options); }

    /// The notes; or "refused: " and the message, for bad input.
    [[nodiscard]] std::string tried(const std::string& from, const std::string& to) const {
        std::array<char, 4096> notes{};
        bitdose_error error{};
        const std::int32_t status =
            bitdose_convert(notes.data(), notes.size(), path(from).c_str(), path(to).c_str(), &options, &error);
        if (status == BITDOSE_BAD_INPUT) return std::string("refused: ") + error.message;
        if (status != BITDOSE_OK) throw std::runtime_error(error.message);
        return notes.data();
    }

    /// Throws where it is refused.
    std::string convert(const std::string& from, const std::string& to) const {  // NOLINT(modernize-use-nodiscard)
        std::string notes = tried(from, to);
        if (notes.starts_with("refused")) throw std::runtime_error(notes);
        return notes;
    }

    /// The file's whole path, as JSON.
    [[nodiscard]] std::string quoted(const std::string& name) const { return '"' + path(name) + '"'; }

    bitdose_convert_options options{};
};

inline std::string shared_mc(const std::string& name) { return shared_path("files/mc/" + name).string(); }

inline double left_mev(const bitdose_summary& summary) {
    return summary.deposited_mev / static_cast<double>(summary.histories);
}

inline double emitted_mev(const bitdose_summary& summary) {
    return summary.emitted_mev / static_cast<double>(summary.histories);
}

}  // namespace bitdose::test
