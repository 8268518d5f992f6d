// What all of the service uses: paths, the clock, hashes and failures.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "calls.hpp"

namespace bitdose::service {

using Json = nlohmann::json;
using Path = std::filesystem::path;
using Id = std::int64_t;
using Milliseconds = std::int64_t;

inline constexpr Milliseconds day_ms = 86'400'000;

/// What the one who asked did wrong, with its HTTP status. It may name a patient, so it is never logged.
struct Refusal : std::runtime_error {
    explicit Refusal(const std::string& message, unsigned code = 400) : std::runtime_error(message), status(code) {}

    unsigned status;
};

/// The data folder cannot be written or read, as when its disk is full. It names no patient.
struct StorageFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

Path path_of(std::string_view utf8);
std::string text_of(const Path& path);

/// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

/// Of ASCII letters.
std::string lower_case(std::string text);

/// In small letters, for the Latin, Greek and Cyrillic ones of Europe's names.
std::string folded(std::string utf8);

/// Since 1970.
Milliseconds now_ms();
inline Milliseconds milliseconds_of(double seconds) { return static_cast<Milliseconds>(seconds * 1000); }

/// False if it was stopped.
bool sleep_for(Milliseconds time_ms, const std::stop_token& stop);

/// One line of the service's log, with the time. It must name no patient, and hold nothing from a file.
void note(std::string_view line);

/// What may be logged of a failure.
std::string loggable(const std::exception& failure);

/// The library's messages name files and folders of the service's own, which mean nothing to a user.
std::string without_path(std::string message, const Path& path);

/// Why the library refuses a file. Throws StorageFailure if the file is not at fault.
std::string fault_in_file(const cli::CallFailed& failure, const Path& file);

/// In hexadecimal digits.
std::string sha256(std::string_view bytes);
std::string random_token();

}  // namespace bitdose::service
