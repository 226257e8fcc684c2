#pragma once

// What an adapter means to a feed and to a playback.

#include <cstdint>
#include <string>
#include <string_view>

#include <afterimage/adapter.hpp>
#include <afterimage/model.hpp>

namespace afterimage {

/// When an adapter leaves a kind out.
enum class Hiding : std::uint8_t { never, if_invisible, always };

Hiding hiding_of(const Adapter& adapter, std::string_view kind);

constexpr bool hides(Hiding hiding, Flags flags) {
  return hiding == Hiding::always || (hiding == Hiding::if_invisible && flags.invisible);
}

/// The world's track that holds one of a team's parameters.
inline std::string track_of(Team team, std::string_view parameter) {
  return std::string{tracks::team}.append(team.name).append("/").append(parameter);
}

}  // namespace afterimage
