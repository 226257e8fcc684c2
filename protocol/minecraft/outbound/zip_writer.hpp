#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage::minecraft {

/// Puts bytes into a file that starts empty: at its end, or over some that are there.
using WriteAt = std::function<Result<>(std::uint64_t offset, ByteView bytes)>;

/// One file of a ZIP, whose contents are made as they are asked for.
struct ZipEntry {
  const char* name;
  /// Gives the next piece, which must last until the next call. An empty one is the end.
  std::function<Result<ByteView>()> next;
};

/// Deflates the entries in order, holding one piece at a time. A failure of a callback's is given
/// back as it came.
[[nodiscard]] Result<> write_zip(std::span<const ZipEntry> entries, const WriteAt& write);

}  // namespace afterimage::minecraft
