// A job's text, read through the C interface.
#pragma once

#include <bitdose/clinic.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "clinic/scratch.hpp"

namespace bitdose::test {

using Point = std::array<double, 3>;

class ReadJob {
public:
    ReadJob(const Scratch& scratch, const std::string& text) {
        scratch.write("job.json", text);
        bitdose_job_file* file = nullptr;
        bitdose_job_file_read(&file, scratch.path("job.json").c_str(), &error_);
        file_.reset(file, bitdose_job_file_free);
    }

    /// Throws where the job was refused.
    [[nodiscard]] bitdose_job_file* file() const {
        if (!file_) throw std::runtime_error(error_.message);
        return file_.get();
    }

    [[nodiscard]] std::string refusal() const { return error_.status == BITDOSE_BAD_INPUT ? error_.message : "none"; }

    [[nodiscard]] std::string notes() const {
        std::string lines;
        for (std::uint32_t i = 0; const char* note = bitdose_job_file_note(file(), i); ++i) lines.append(note) += '\n';
        return lines;
    }

    [[nodiscard]] std::string hash() const { return hash_of(bitdose_job_file_job(file())); }

    static std::string hash_of(const bitdose_job* job) {
        std::array<char, 33> digits{};
        if (bitdose_job_hash(digits.data(), digits.size(), job, nullptr) != BITDOSE_OK)
            throw std::runtime_error("hash");
        return digits.data();
    }

    [[nodiscard]] bitdose_grid grid() const {
        bitdose_grid grid;
        bitdose_grid_init(&grid, sizeof grid);
        bitdose_job_file_grid(&grid, file(), nullptr);
        return grid;
    }

    [[nodiscard]] bitdose_material material_of(std::size_t voxel) const {
        bitdose_material material;
        bitdose_material_init(&material, sizeof material);
        bitdose_job_file_material(&material, file(), grid().materials[voxel], nullptr);
        return material;
    }

private:
    bitdose_error error_{};
    std::shared_ptr<bitdose_job_file> file_;
};

}  // namespace bitdose::test
