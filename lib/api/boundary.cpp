#include "api/boundary.hpp"

#include <algorithm>
#include <new>

namespace bitdose::api {
namespace {

std::int32_t report(bitdose_error* error, std::int32_t status, std::string_view message) noexcept {
    if (error == nullptr) return status;
    std::size_t length = std::min(message.size(), sizeof error->message - 1);
    const auto continues_a_letter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
    while (length > 0 && length < message.size() && continues_a_letter(message[length])) --length;
    error->status = status;
    *std::copy_n(message.begin(), length, static_cast<char*>(error->message)) = '\0';
    return status;
}

}  // namespace

std::int32_t report_success(bitdose_error* error) noexcept { return report(error, BITDOSE_OK, ""); }

std::int32_t report_failure(bitdose_error* error) noexcept {
    try {
        throw;
    } catch (const BadInput& failure) {
        return report(error, BITDOSE_BAD_INPUT, failure.what());
    } catch (const NoDevice& failure) {
        return report(error, BITDOSE_NO_DEVICE, failure.what());
    } catch (const Cancelled& failure) {
        return report(error, BITDOSE_CANCELLED, failure.what());
    } catch (const Mismatch& failure) {
        return report(error, BITDOSE_MISMATCH, failure.what());
    } catch (const OverMemoryLimit& failure) {
        return report(error, BITDOSE_OUT_OF_MEMORY, failure.what());
    } catch (const std::bad_alloc&) {
        return report(error, BITDOSE_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const std::exception& failure) {
        return report(error, BITDOSE_FAILED, failure.what());
    } catch (...) {
        return report(error, BITDOSE_FAILED, "an unknown error");
    }
}

void require_capacity(std::uint64_t capacity, std::size_t needed) {
    if (capacity < needed)
        model::refuse("capacity", model::text(capacity) + " is less than the " + model::text(needed) + " needed");
}

bool flag(std::int32_t value, std::string_view name) {
    if (value != 0 && value != 1) model::refuse(name, model::text(value) + " is not 0 or 1");
    return value == 1;
}

void require_reserved(std::int32_t value) {
    if (value != 0) model::refuse("reserved", model::text(value) + " is not 0");
}

void require_index(std::uint32_t index, std::size_t count) {
    if (index >= count) model::refuse("index", model::text(index) + " is not below the count, " + model::text(count));
}

}  // namespace bitdose::api
