#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <utility>

#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "minecraft/inbound/archive.hpp"

namespace afterimage::minecraft::inbound {

struct McprFrame {
  std::chrono::milliseconds time;
  ByteView packet;  ///< Lasts until the next frame is read.
};

/// Reads `recording.tmcpr`, holding little more than one frame at a time. Another thread inflates a
/// piece ahead, so from the first `next` to the last, nothing else may use the archive.
class McprFrames {
 public:
  explicit McprFrames(ArchiveEntry entry) : entry_{std::move(entry)} {}
  McprFrames(const McprFrames&) = delete;
  McprFrames& operator=(const McprFrames&) = delete;

  /// Absent at the end. Nothing can be read past an error, since frames have no mark to find.
  Result<std::optional<McprFrame>> next();

  /// From 0 to 1.
  double progress() const;
  /// Of the whole file, once the end is reached.
  std::uint32_t crc32() const { return crc32_; }

 private:
  /// Fewer bytes only at the end of the file.
  Result<ByteView> take(std::size_t size);
  /// Adds to the buffer. False at the end of the file.
  Result<bool> take_piece();

  ArchiveEntry entry_;
  Bytes buffer_;
  std::size_t taken_ = 0;  // Of the buffer.
  std::uint64_t offset_ = 0;
  std::uint32_t crc32_ = 0;
  Bytes piece_;
  std::future<Result<std::size_t>> coming_;  // Last, since it writes to the rest until it ends.
};

}  // namespace afterimage::minecraft::inbound
