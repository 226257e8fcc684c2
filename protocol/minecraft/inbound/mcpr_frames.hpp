#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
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

/// Reads `recording.tmcpr`, holding little more than one frame at a time.
class McprFrames {
 public:
  /// The most that a client inflates.
  static constexpr std::int32_t max_packet_size = 8 << 20;

  explicit McprFrames(ArchiveEntry entry) : entry_{std::move(entry)} {}

  /// Absent at the end. Nothing can be read past an error, since frames have no mark to find.
  Result<std::optional<McprFrame>> next();

  /// From 0 to 1.
  double progress() const;
  /// Of the whole file, once the end is reached.
  std::uint32_t crc32() const { return crc32_; }

 private:
  /// Fewer bytes only at the end of the file.
  Result<ByteView> take(std::size_t size);

  ArchiveEntry entry_;
  Bytes buffer_;
  std::size_t taken_ = 0;  // Of the buffer.
  std::uint64_t offset_ = 0;
  std::uint32_t crc32_ = 0;
};

}  // namespace afterimage::minecraft::inbound
