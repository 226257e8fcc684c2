#pragma once

#include <cstddef>
#include <memory>

#include <afterimage/result.hpp>

#include "bytes.hpp"

struct ZSTD_CCtx_s;

namespace afterimage {

/// zstd's levels. What prediction leaves of motion is mostly noise, in which a thorough search
/// takes many times as long to save a few per cent. Ground repays a little more.
enum class Effort { quick = 1, fair = 6, thorough = 15 };

/// Makes zstd frames that state their size and carry a checksum.
class Compressor {
 public:
  Compressor();

  Bytes compress(ByteView bytes);
  /// For a row of columns. Each gets its own entropy tables, which is what columns are for.
  Bytes compress_columns(ByteView columns, Effort effort = Effort::thorough);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

/// `frame` may be anything. It must be one whole frame with a checksum, which says that it holds at
/// most `most`.
Result<Bytes> decompress(ByteView frame, std::size_t most);

}  // namespace afterimage
