#include "schedule/stage.hpp"

#include <algorithm>

namespace bitdose::schedule {

std::uint32_t Stage::round_count() const {
    constexpr std::uint64_t most = std::uint64_t{batches_per_round} * devices::most_histories_per_batch;
    const std::uint64_t needed = (histories + most - 1) / most;
    const std::uint64_t pages = paging.page_count;
    if (pages == 1) return static_cast<std::uint32_t>(needed);
    if (needed > pages) return static_cast<std::uint32_t>((needed + pages - 1) / pages * pages);

    // With so few histories on a page, the noise that the page itself holds is small beside theirs.
    const std::uint64_t least = std::max<std::uint64_t>(paging.page_particles / batches_per_round, batches_per_round);
    return static_cast<std::uint32_t>(std::clamp(histories / least, needed, pages));
}

std::uint32_t Stage::batch_count() const {
    return histories < batches_per_round ? static_cast<std::uint32_t>(histories) : batches_per_round * round_count();
}

Span Stage::batch(std::uint32_t index) const {
    const std::uint64_t size = histories / batch_count();
    const std::uint64_t longer_count = histories % batch_count();
    const std::uint64_t begin = index * size + std::min<std::uint64_t>(index, longer_count);
    return {begin, begin + size + (index < longer_count ? 1 : 0)};
}

std::uint32_t Stage::batch_of(std::uint64_t history) const {
    const std::uint64_t size = histories / batch_count();
    const std::uint64_t longer_count = histories % batch_count();
    const bool in_longer = history < longer_count * (size + 1);
    return static_cast<std::uint32_t>(in_longer ? history / (size + 1) : (history - longer_count) / size);
}

std::uint64_t Stage::round_end(std::uint64_t history) const {
    const std::uint32_t round = batch_of(history) / batches_per_round;
    return batch(std::min((round + 1) * batches_per_round, batch_count()) - 1).end;
}

bool Stage::is_whole_batches(Span span) const {
    return batch(batch_of(span.begin)).begin == span.begin && batch(batch_of(span.end - 1)).end == span.end;
}

devices::Chunk Stage::chunk(Span span, std::uint64_t seed) const {
    const std::uint32_t first = batch_of(span.begin);
    const std::uint32_t round = first / batches_per_round;
    devices::Chunk result;
    result.seed = seed;
    result.round = {first_round + round, std::min(batch_count(), batches_per_round),
                    round_end(span.begin) - batch(round * batches_per_round).begin};
    result.first_batch = first % batches_per_round;
    result.batch_count = batch_of(span.end - 1) - first + 1;
    if (!is_whole_batches(span)) {
        result.slice_begin = static_cast<std::uint32_t>(span.begin - batch(first).begin);
        result.slice_end = static_cast<std::uint32_t>(span.end - batch(first).begin);
    }
    return result;
}

}  // namespace bitdose::schedule
