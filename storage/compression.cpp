#include "compression.hpp"

#include <new>
#include <vector>

#include <zstd.h>
#include <zstd_errors.h>

namespace afterimage {
namespace {

/// A shorter column would spend more on its tables than they save.
constexpr std::size_t shortest_block = 192;

/// With sound parameters and room for the worst case, zstd fails only for want of memory.
std::size_t must(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw std::bad_alloc{};
  }
  return result;
}

/// One frame, with a block boundary at each of `ends`, the last of which is the end of `bytes`.
Bytes compress_blocks(ZSTD_CCtx* context, ByteView bytes, const std::vector<std::size_t>& ends,
                      Effort effort) {
  Bytes frame(ZSTD_compressBound(bytes.size()) + 16 * ends.size());
  ZSTD_outBuffer out{frame.data(), frame.size(), 0};
  ZSTD_inBuffer in{bytes.data(), 0, 0};
  must(ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, static_cast<int>(effort)));
  must(ZSTD_CCtx_setPledgedSrcSize(context, bytes.size()));
  for (const std::size_t end : ends) {
    in.size = end;
    const auto directive = end == bytes.size() ? ZSTD_e_end : ZSTD_e_flush;
    while (must(ZSTD_compressStream2(context, &out, &in, directive)) != 0) {
    }
  }
  frame.resize(out.pos);
  return frame;
}

/// The library would also take a frame that it is to skip, as empty; one of its formats from before
/// 1.0; and one with no checksum.
bool is_checked_frame(ByteView frame) {
  constexpr std::uint32_t magic_number = 0x28B5'2FFD;
  constexpr std::uint8_t has_checksum = 0x04;
  ByteReader in{frame};
  return in.fixed<std::uint32_t>() == magic_number &&
         (in.fixed<std::uint8_t>() & has_checksum) != 0;
}

}  // namespace

Compressor::Compressor() : context_{ZSTD_createCCtx(), &ZSTD_freeCCtx} {
  if (!context_) {
    throw std::bad_alloc{};
  }
  must(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1));
}

Bytes Compressor::compress(ByteView bytes) {
  return compress_blocks(context_.get(), bytes, {bytes.size()}, Effort::fair);
}

Bytes Compressor::compress_columns(ByteView columns, Effort effort) {
  std::vector<std::size_t> ends;
  for (ByteReader in{columns}; !in.rest().empty();) {
    const std::size_t start = columns.size() - in.rest().size();
    const bool is_long = in.sized().size() >= shortest_block;
    const std::size_t since = start - (ends.empty() ? 0 : ends.back());
    if (since >= shortest_block && (is_long || since >= 4 * shortest_block)) {
      ends.push_back(start);
    }
  }
  ends.push_back(columns.size());
  return compress_blocks(context_.get(), columns, ends, effort);
}

Result<Bytes> decompress(ByteView frame, std::size_t most) {
  // "Unknown" and "error" are the two largest sizes, so they are refused with the rest.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (is_checked_frame(frame) && size <= most &&
      ZSTD_findFrameCompressedSize(frame.data(), frame.size()) == frame.size()) {
    Bytes bytes(size);
    const auto made = ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size());
    if (made == size) {
      return bytes;
    }
    // If this passed for damage, recovery would drop a block that is sound.
    if (ZSTD_getErrorCode(made) == ZSTD_error_memory_allocation) {
      throw std::bad_alloc{};
    }
  }
  return fail(Errc::corrupt, "some compressed data is damaged, or larger than it may be");
}

}  // namespace afterimage
