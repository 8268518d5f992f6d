#include <cerrno>
#include <random>

#include "clinic/base/absolute_path.hpp"
#include "clinic/base/failure.hpp"
#include "clinic/base/running_hash.hpp"
#include "clinic/base/system_files.hpp"
#include "support/cancellation.hpp"

namespace bitdose::clinic {
namespace {

template <class Step>
void writing_to(const Path& target, std::int32_t status, const Step& step) {
    try {
        step();
    } catch (const std::system_error& error) {
        fail(status, "{}: cannot be written: {}", text_of(target), error.code().message());
    }
}

}  // namespace

Path place_behind_links(Path path) {
    // status() throws for a loop, and for a link that the system does not let this user follow.
    static_cast<void>(std::filesystem::status(path));
    while (std::filesystem::is_symlink(path)) path = path.parent_path() / std::filesystem::read_symlink(path);
    return absolute_path(path);
}

Path new_draft_name(const Path& place) { return Path(place) += fmt::format(".{:08x}.tmp", std::random_device()()); }

void require_system(bool has_succeeded) {
    if (!has_succeeded) throw std::system_error(errno, std::generic_category());
}

struct StagedFile::Contents {
    explicit Contents(const Path& target) : draft(place_behind_links(target)) {}

    Draft draft;
    RunningHash hash;
};

StagedFile::StagedFile(const Path& target) : target_(target) {
    writing_to(target_, BITDOSE_BAD_INPUT, [&] { contents_ = std::make_unique<Contents>(target); });
}

StagedFile::~StagedFile() = default;

void StagedFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        stop_if_cancelled();
        const std::string_view piece = bytes.substr(0, mebibyte);
        contents_->hash.add(piece);
        writing_to(target_, BITDOSE_FAILED, [&] {
            require_system(std::fwrite(piece.data(), 1, piece.size(), contents_->draft.stream()) == piece.size());
        });
        bytes.remove_prefix(piece.size());
    }
}

void StagedFile::close() {
    writing_to(target_, BITDOSE_FAILED, [&] { require_system(std::fflush(contents_->draft.stream()) == 0); });
}

std::string StagedFile::hash() const { return contents_->hash.digits(); }

void StagedFile::sync() const {
    writing_to(target_, BITDOSE_FAILED, [&] { contents_->draft.sync(); });
}

void StagedFile::commit() {
    writing_to(target_, BITDOSE_FAILED, [&] { contents_->draft.move_into_place(); });
}

}  // namespace bitdose::clinic
