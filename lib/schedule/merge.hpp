// Joins the parts of one run.
#pragma once

#include <memory>
#include <set>
#include <span>

#include "schedule/result.hpp"

namespace bitdose::schedule {

class Merge {
public:
    /// Throws BadInput for a job that is not complete.
    explicit Merge(model::Job job);

    /// Throws BadInput for a damaged, repeated or foreign part, and is then as it was.
    void add(std::span<const std::uint8_t> bytes);

    /// Throws BadInput while a part is missing.
    std::shared_ptr<const Result> finish();

private:
    void require_sound() const;
    void require_all_parts() const;

    model::Job job_;
    std::set<std::uint32_t> parts_;
    Settings settings_;  ///< of the first part
    State state_;
    bool is_sound_ = true;
    std::shared_ptr<const Result> result_;
};

}  // namespace bitdose::schedule
