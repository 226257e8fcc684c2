#pragma once

// Imports the packet captures that ReplayMod and its kin write.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/recorder.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage::minecraft {

struct McprOptions {
  /// The capture's own start and server name fill the header where it has none.
  RecorderOptions recorder;
  /// Of the first scene. Each later one is anchored where the recording player arrived in it.
  BlockPos anchor;
  /// Hears how much of the capture has been read, from 0 to 1.
  std::function<void(double fraction)> on_progress;
};

struct McprImport {
  Replay replay;
  std::uint64_t packets;
  /// How many packets of each kind that we use could not be read.
  std::map<std::string, std::uint64_t> unread;
  /// What was wrong with the file, and which limits the recorder reached.
  std::vector<std::string> warnings;
};

/// Reads the file as a stream. A damaged capture gives what is whole, with a warning. Fails if the
/// file is no capture, is of an unsupported protocol, or never puts its player in a world.
[[nodiscard]] Result<McprImport> import_mcpr(const std::filesystem::path& path,
                                             McprOptions options);

}  // namespace afterimage::minecraft
