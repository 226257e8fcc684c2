#pragma once

// The game's numbered world events: each is a ready-made sound, burst of particles, or both.

#include <algorithm>
#include <array>
#include <cstdint>

namespace afterimage::minecraft {

struct WorldEvent {
  enum class Sort : std::uint8_t {
    quiet,
    noisy,
    global,   ///< Noisy, and a client takes it only as one that the whole server hears.
    crumble,  ///< Noisy. Its data is a block's state, which a mark has as its text.
    splash,   ///< Noisy. Its data is a colour.
  };

  static constexpr std::int32_t block_broken = 2001;

  std::int32_t first;
  std::int32_t last;
  Sort sort;
  std::int32_t most_data = 1;  ///< Some take it for a count of particles, or an index, unchecked.

  /// Null for an event that is unknown, or is not for a replay: a jukebox would play on through a
  /// pause (1010 and 1011), and the sound of a portal is for the traveller alone (1032).
  static constexpr const WorldEvent* find(std::int32_t id);
};

inline constexpr auto world_events = [] {
  using enum WorldEvent::Sort;
  return std::to_array<WorldEvent>({
      {1000, 1009, noisy},    {1015, 1022, noisy},       {1023, 1023, global},
      {1024, 1027, noisy},    {1028, 1028, global},      {1029, 1031, noisy},
      {1033, 1035, noisy},    {1038, 1038, global},      {1039, 1051, noisy},
      {1500, 1503, noisy},    {1504, 1504, quiet},       {1505, 1505, noisy, 64},
      {2000, 2000, quiet, 5}, {2001, 2001, crumble},     {2002, 2002, splash},
      {2003, 2004, quiet},    {2006, 2006, noisy},       {2007, 2007, splash},
      {2008, 2010, quiet, 5}, {2011, 2012, quiet, 64},   {2013, 2013, quiet, 750},
      {3000, 3001, noisy},    {3002, 3002, quiet, 2},    {3003, 3003, noisy},
      {3004, 3005, quiet},    {3006, 3006, noisy, 1023}, {3007, 3007, noisy},
      {3008, 3008, crumble},  {3009, 3011, quiet},       {3012, 3016, noisy},
      {3017, 3017, quiet},    {3018, 3021, noisy},
  });
}();

constexpr const WorldEvent* WorldEvent::find(std::int32_t id) {
  const auto* found = std::ranges::lower_bound(world_events, id, {}, &WorldEvent::last);
  return found != world_events.end() && found->first <= id ? found : nullptr;
}

}  // namespace afterimage::minecraft
