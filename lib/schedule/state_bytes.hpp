// The values of a checkpoint or a part as bytes. The writer and the reader have the same members, so that one function
// lists a format for both.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/column.hpp"
#include "model/zeroed_array.hpp"
#include "schedule/packed_rows.hpp"
#include "support/errors.hpp"

namespace bitdose::schedule {

/// Writes to `bytes`, or only counts where that is null.
class StateWriter {
public:
    StateWriter(std::uint8_t* bytes, const CellLayout& layout) : bytes_(bytes), rows_(layout) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    template <class... Values>
    void values(const Values&... each) {
        (append(&each, sizeof each), ...);
    }

    void string(const std::string& value) {
        values(static_cast<std::uint32_t>(value.size()));
        append(value.data(), value.size());
    }

    template <class Value>
    void array(const ZeroedArray<Value>& cells) {
        const std::vector<std::size_t> offsets = packed_offsets(cells.data(), rows_);
        if (bytes_ != nullptr) pack_rows(bytes_ + size_, cells.data(), rows_, offsets);
        size_ += offsets.back();
    }

    void entries(const ZeroedArray<model::ColumnEntry>& each) {
        values(static_cast<std::uint32_t>(each.size()));
        if (!each.empty()) append(each.data(), each.span().size_bytes());
    }

    template <class Item, class Transfer>
    void list(const std::vector<Item>& items, const Transfer& transfer) {
        values(static_cast<std::uint32_t>(items.size()));
        for (const Item& item : items) transfer(item);
    }

    template <class Item, class Transfer>
    void list(const std::map<std::uint32_t, Item>& items, const Transfer& transfer) {
        values(static_cast<std::uint32_t>(items.size()));
        for (const auto& [key, item] : items) {
            values(key);
            transfer(item);
        }
    }

private:
    void append(const void* source, std::size_t count) {
        if (bytes_ != nullptr) std::memcpy(bytes_ + size_, source, count);
        size_ += count;
    }

    std::uint8_t* bytes_;
    Rows rows_;
    std::size_t size_ = 0;
};

class StateReader {
public:
    StateReader(std::string_view field, std::span<const std::uint8_t> bytes, const CellLayout& layout)
        : field_(field), rest_(bytes), layout_(layout) {}

    void require(bool is_sound) const {
        if (!is_sound) throw BadInput(field_, "it is damaged or cut short");
    }

    [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

    template <class... Values>
    void values(Values&... each) {
        (std::memcpy(&each, take(sizeof each).data(), sizeof each), ...);
    }

    void string(std::string& value) {
        const auto letters = take(next<std::uint32_t>());
        value.assign(letters.begin(), letters.end());
    }

    template <class Value>
    void array(ZeroedArray<Value>& cells) {
        cells = ZeroedArray<Value>(layout_.cell_count());
        const Rows rows(layout_);
        for (std::size_t index = 0; index < rows.count(); ++index) {
            const Row row = rows.at(index);
            const auto width = next<std::uint8_t>();
            require(width <= sizeof(Value));
            unpack_row(cells.data(), row, take(width * row.length));
        }
    }

    void entries(ZeroedArray<model::ColumnEntry>& each) {
        const std::size_t count = next<std::uint32_t>();
        const auto bytes = take(count * sizeof(model::ColumnEntry));
        each = ZeroedArray<model::ColumnEntry>(count);
        if (count != 0) std::memcpy(each.data(), bytes.data(), bytes.size());
    }

    template <class Item, class Transfer>
    void list(std::vector<Item>& items, const Transfer& transfer) {
        for (auto count = next<std::uint32_t>(); count > 0; --count) transfer(items.emplace_back());
    }

    template <class Item, class Transfer>
    void list(std::map<std::uint32_t, Item>& items, const Transfer& transfer) {
        for (auto count = next<std::uint32_t>(); count > 0; --count) {
            require(items.size() < 2);
            transfer(items[next<std::uint32_t>()]);
        }
    }

    template <class Value>
    Value next() {
        Value value{};
        values(value);
        return value;
    }

private:
    std::span<const std::uint8_t> take(std::size_t count) {
        require(count <= rest_.size());
        const auto taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    std::string_view field_;
    std::span<const std::uint8_t> rest_;
    CellLayout layout_;
};

}  // namespace bitdose::schedule
