#include "basics.hpp"

#include <fmt/chrono.h>
#include <sodium.h>

#include <array>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace bitdose::service {
namespace {

using Digest = std::array<unsigned char, crypto_hash_sha256_BYTES>;

std::string digits_of(const Digest& bytes) {
    std::array<char, 2 * sizeof bytes + 1> digits{};
    return sodium_bin2hex(digits.data(), digits.size(), bytes.data(), bytes.size());
}

/// By Unicode's CaseFolding.txt.
int small_letter(int code) {
    const auto is_in = [code](int first, int last) { return code >= first && code <= last; };
    if ((is_in(0xc0, 0xde) && code != 0xd7) || is_in(0x391, 0x3ab) || is_in(0x410, 0x42f)) return code + 0x20;
    if (is_in(0x400, 0x40f)) return code + 0x50;
    if (is_in(0x100, 0x12f) || is_in(0x14a, 0x177) || is_in(0x218, 0x21b)) return code | 1;
    return is_in(0x139, 0x148) || is_in(0x179, 0x17e) ? code + code % 2 : code;
}

}  // namespace

Path path_of(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string text_of(const Path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string json_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return text;
}

std::string folded(std::string utf8) {
    for (char* byte = utf8.data(); *byte != '\0'; ++byte) {
        if (*byte >= 'A' && *byte <= 'Z') *byte += 'a' - 'A';
        if ((byte[0] & 0xe0) != 0xc0 || (byte[1] & 0xc0) != 0x80) continue;
        const int letter = small_letter((byte[0] & 0x1f) << 6 | (byte[1] & 0x3f));
        byte[0] = static_cast<char>(0xc0 | letter >> 6);
        byte[1] = static_cast<char>(0x80 | (letter & 0x3f));
    }
    return utf8;
}

Milliseconds now_ms() {
    using namespace std::chrono;
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

bool sleep_for(Milliseconds time_ms, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(time_ms), [] { return false; });
    return !stop.stop_requested();
}

void note(std::string_view line) {
    const std::string text = fmt::format("{:%Y-%m-%dT%H:%M:%SZ} {}\n", fmt::gmtime(std::time(nullptr)), line);
    std::fwrite(text.data(), 1, text.size(), stderr);
}

std::string loggable(const std::exception& failure) {
    if (dynamic_cast<const StorageFailure*>(&failure) != nullptr) return failure.what();
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) return "out of memory";
    const auto* of_system = dynamic_cast<const std::system_error*>(&failure);
    return of_system != nullptr ? of_system->code().message() : "an unexpected failure";
}

std::string without_path(std::string message, const Path& path) {
    for (const char* ending : {": ", "/"}) {
        const std::string words = text_of(path) + ending;
        for (std::size_t at = 0; (at = message.find(words)) != std::string::npos;) message.erase(at, words.size());
    }
    return message;
}

std::string fault_in_file(const cli::CallFailed& failure, const Path& file) {
    if (failure.status != BITDOSE_BAD_INPUT) throw StorageFailure("a file cannot be read; is memory short?");
    return without_path(failure.what(), file);
}

std::string sha256(std::string_view bytes) {
    Digest digest{};
    crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    return digits_of(digest);
}

std::string random_token() {
    Digest bytes{};
    randombytes_buf(bytes.data(), bytes.size());
    return digits_of(bytes);
}

}  // namespace bitdose::service
