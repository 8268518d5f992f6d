// A temporary folder for one test.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

namespace bitdose::test {

class Scratch {
public:
    Scratch() { std::filesystem::create_directory(folder_); }
    ~Scratch() { std::filesystem::remove_all(folder_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] std::string path(const std::string& name) const { return (folder_ / name).string(); }
    [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

    void write(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories((folder_ / name).parent_path());
        std::ofstream(folder_ / name, std::ios::binary) << bytes;
    }

    [[nodiscard]] std::string read(const std::string& name) const {
        std::ostringstream bytes;
        bytes << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
        return bytes.str();
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("bitdose tést " + std::to_string(std::random_device()()));
};

/// Throws if `from` is not there.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace bitdose::test

#define CHECK_CONTAINS(text, part)                                                                         \
    do {                                                                                                   \
        const std::string whole = (text);                                                                  \
        BOOST_CHECK_MESSAGE(whole.find(part) != std::string::npos, '"' << whole << "\" lacks " << (part)); \
    } while (false)
