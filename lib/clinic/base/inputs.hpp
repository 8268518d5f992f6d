// The files that a case was read from, each with the hash of the bytes that were read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clinic/base/files.hpp"

namespace bitdose::clinic {

struct Input {
    std::string key;  ///< of a job, that names it, such as "phantom.ct"
    Path path;        ///< from the folder, unless it is absolute
    std::string hash;
};

/// Which model a generic machine's name means. The first are those of physics versions 2 to 4.
enum class GenericModels : std::uint8_t { present, first };

struct Inputs {
    Path folder;
    std::vector<Input> files;
    GenericModels generics = GenericModels::present;

    /// Reads a file of text, and adds it.
    std::string read_text(const std::string& key, const Path& path, std::uint64_t max_bytes);

    /// Adds a file that is too large to be held whole, and is read in pieces.
    void add_streamed(const std::string& key, const Path& path);

    /// The first of that key, or null.
    [[nodiscard]] const Input* find(std::string_view key) const;
};

}  // namespace bitdose::clinic
