#pragma once

// The small files that lie beside the packets in a `.mcpr`.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "minecraft/inbound/archive.hpp"
#include "minecraft/version.hpp"

namespace afterimage::minecraft::inbound {

struct McprMetadata {
  const Version* version = nullptr;  ///< Never null once read.
  std::optional<UtcTime> started;
  std::string server;
  bool unfinished = false;  ///< Its duration is 0, as a writer leaves it that never closed it.
};

struct McprMarker {
  std::chrono::milliseconds time;
  std::string name;
  std::optional<Vec3> place;
};

/// Fails unless the file names a protocol that we support. All else in it may be absent.
Result<McprMetadata> read_mcpr_metadata(const Archive& archive);
/// In order of time. A capture need not have any.
Result<std::vector<McprMarker>> read_mcpr_markers(const Archive& archive);
/// Fails if the capture states a checksum for its packets, and this is not it.
Result<> check_mcpr_crc32(const Archive& archive, std::uint32_t crc32);

}  // namespace afterimage::minecraft::inbound
