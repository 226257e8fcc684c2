#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/adapter.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// Numbers with dots between them.
using GameVersion = std::vector<std::uint32_t>;

std::optional<GameVersion> parse_game_version(std::string_view text);

/// All that an adapter's file says.
struct AdapterFile {
  std::string game;
  GameVersion from;  ///< Either is empty for no bound.
  GameVersion to;
  Adapter adapter;

  /// A bound takes in the versions that begin with it, so 1.4 has 1.4.2.
  bool covers(GameVersion version) const;
};

Result<AdapterFile> parse_adapter(std::string_view text);

}  // namespace afterimage
