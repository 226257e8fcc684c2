#pragma once

// What happens in a game, besides motion. All are plain data, safe on any thread.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>

namespace afterimage {

/// Something that happened at one tick. `Who` is as in `Value`.
template <class Who>
struct BasicMark {
  std::string kind;  ///< Up to 64 of `a-z 0-9 _ . : / -`.
  std::optional<Who> actor;
  std::optional<Who> target;
  std::optional<Vec3> place;
  std::vector<double> numbers;  ///< Up to 16.
  std::string text;             ///< Up to 4,096 bytes.

  /// One of `numbers`, or `otherwise` if it was left off.
  double number(std::size_t index, double otherwise = 0) const {
    return index < numbers.size() ? numbers[index] : otherwise;
  }

  friend bool operator==(const BasicMark&, const BasicMark&) = default;
};

/// A mark on its way into a feed or a recorder.
using Mark = BasicMark<ActorId>;

/// A mark out of a replay. Its place is relative to the anchor: see `Playback::place_of`.
struct RecordedMark : BasicMark<ActorIndex> {
  Tick tick;

  friend bool operator==(const RecordedMark&, const RecordedMark&) = default;
};

/// The built-in kinds, each with the fields that it reads. Any other kind is the caller's own.
/// Numbers may be left off the end. Those that say "sets" also write the actor's or world's track.
namespace marks {

inline constexpr auto swing = "swing";    ///< actor; numbers: 1 for the off hand.
inline constexpr auto hurt = "hurt";      ///< actor; target: the cause; text: the damage type.
inline constexpr auto attack = "attack";  ///< actor hits target; numbers: a sum of `Hit` values.
inline constexpr auto knockback = "knockback";  ///< actor; numbers: x, y and z, in blocks a tick.
inline constexpr auto equip = "equip";  ///< actor; numbers: slot; text: item. Sets equipment.
inline constexpr auto block = "block";  ///< place; text: the block; numbers: 1 placed, 0 broken.
inline constexpr auto explosion = "explosion";  ///< place; numbers: power (TNT has 4).
inline constexpr auto mount = "mount";          ///< actor gets on target. Sets mount.
inline constexpr auto dismount = "dismount";    ///< actor. Sets mount.
inline constexpr auto pickup = "pickup";        ///< actor picks up target; numbers: how many.
inline constexpr auto breaking = "breaking";    ///< actor; place; numbers: 0 to 9, or -1 to stop.
inline constexpr auto shield_disabled = "shield_disabled";  ///< actor.
inline constexpr auto death = "death";        ///< actor; target: the killer; text: the message.
inline constexpr auto respawn = "respawn";    ///< actor.
inline constexpr auto totem = "totem";        ///< actor.
inline constexpr auto teleport = "teleport";  ///< actor. No motion is drawn into this tick.
inline constexpr auto chat = "chat";          ///< actor, unless it is the server; text.
inline constexpr auto sound = "sound";  ///< place or actor; text; numbers: volume, pitch, category.
inline constexpr auto blast = "blast";  ///< As explosion, for one that breaks nothing.
inline constexpr auto world_event = "world_event";  ///< place; numbers: event, data; text: block.
inline constexpr auto ping = "ping";                ///< actor; numbers: milliseconds. Sets ping.
inline constexpr auto server = "server";            ///< numbers: TPS, MSPT. Sets all worlds'.
inline constexpr auto quit = "quit";                ///< actor; text: the reason.

/// What kind of hit an `attack` was.
struct Hit {
  static constexpr int critical = 1;
  static constexpr int sweep = 2;
  static constexpr int knockback = 4;
  static constexpr int on_shield = 8;
};

/// Whether it is one of the kinds above.
bool is_built_in(std::string_view kind);

}  // namespace marks

}  // namespace afterimage
