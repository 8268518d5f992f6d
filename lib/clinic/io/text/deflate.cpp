#include "clinic/io/text/deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "clinic/base/failure.hpp"
#include "clinic/base/files.hpp"
#include "support/cancellation.hpp"

namespace bitdose::clinic {
namespace {

/// Gives the stream the start of `bytes` to read, and `block` to fill. Returns how many bytes it was given.
uInt offer_to_zlib(z_stream& stream, std::string_view bytes, std::string& block) {
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(std::min<std::uint64_t>(bytes.size(), mebibyte));
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = static_cast<uInt>(block.size());
    return stream.avail_in;
}

}  // namespace

std::string inflated(std::string_view bytes, Wrapper wrapper, std::uint64_t max_bytes) {
    constexpr int either_header = 32;
    z_stream stream{};
    if (inflateInit2(&stream, wrapper == Wrapper::none ? -MAX_WBITS : MAX_WBITS + either_header) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
    std::string plain;
    std::string block(mebibyte / 4, '\0');
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stop_if_cancelled();
        const uInt offered = offer_to_zlib(stream, bytes, block);
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) refuse("the compressed data is cut short or damaged");
        bytes.remove_prefix(offered - stream.avail_in);
        const std::size_t gained = block.size() - stream.avail_out;
        if (plain.size() + gained > max_bytes) refuse("the compressed data unpacks to more than {} bytes", max_bytes);
        plain.append(block, 0, gained);
        const bool has_next_member = status == Z_STREAM_END && wrapper != Wrapper::none && is_gzip(bytes);
        if (has_next_member) status = inflateReset(&stream);
    }
    return plain;
}

std::string gzipped(std::string_view bytes) {
    constexpr int gzip_header = 16;
    constexpr int usual_memory_level = 8;
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_header, usual_memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
    std::string packed;
    std::string block(mebibyte / 4, '\0');
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stop_if_cancelled();
        const uInt offered = offer_to_zlib(stream, bytes, block);
        status = deflate(&stream, offered == bytes.size() ? Z_FINISH : Z_NO_FLUSH);
        bytes.remove_prefix(offered - stream.avail_in);
        packed.append(block, 0, block.size() - stream.avail_out);
    }
    return packed;
}

}  // namespace bitdose::clinic
