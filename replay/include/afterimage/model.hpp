#pragma once

// The values that a feed takes and a sink is given. All are plain data, safe on any thread.

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace afterimage {

/// A moment on the game server's own clock. The distance between two is a plain number.
struct Tick {
  std::int64_t count = 0;

  friend constexpr auto operator<=>(Tick, Tick) = default;
  friend constexpr Tick operator+(Tick tick, std::int64_t ticks) { return {tick.count + ticks}; }
  friend constexpr Tick operator-(Tick tick, std::int64_t ticks) { return {tick.count - ticks}; }
  friend constexpr std::int64_t operator-(Tick a, Tick b) { return a.count - b.count; }
  constexpr Tick& operator++() { return *this = *this + 1; }
};

/// A point, in blocks. No coordinate may be further than `max_coordinate` from zero.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(Vec3, Vec3) = default;
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
};

inline constexpr std::int64_t max_coordinate = 1'000'000'000;

struct BlockPos {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;

  /// `point` must be within `max_coordinate`.
  static BlockPos containing(Vec3 point);

  /// The corner with the lowest coordinates.
  constexpr Vec3 corner() const {
    return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
  }

  friend constexpr auto operator<=>(BlockPos, BlockPos) = default;
  friend constexpr BlockPos operator+(BlockPos a, BlockPos b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr BlockPos operator-(BlockPos a, BlockPos b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
};

/// Blocks are named as in commands: `minecraft:oak_stairs[facing=east,half=top]`.
struct BlockChange {
  BlockPos at;
  std::string became;
  std::string was;

  friend bool operator==(const BlockChange&, const BlockChange&) = default;
};

struct World {
  std::string name;       ///< Tells two worlds apart.
  std::string dimension;  ///< How it is drawn: `minecraft:the_nether`. Empty for the usual way.

  friend bool operator==(const World&, const World&) = default;
};

/// A world of one feed. `WorldId{}` is the nameless world that every feed starts with.
enum class WorldId : std::uint32_t {};

/// An actor of one feed. The id of a removed actor never comes to mean another.
struct ActorId {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;

  friend constexpr auto operator<=>(ActorId, ActorId) = default;
};

/// An actor of one replay: its place in `Replay::actors()`.
enum class ActorIndex : std::uint32_t {};

struct Uuid {
  std::array<std::uint8_t, 16> bytes{};

  /// Reads 32 hexadecimal digits, with or without dashes.
  static std::optional<Uuid> parse(std::string_view text);
  std::string to_string() const;

  friend constexpr auto operator<=>(const Uuid&, const Uuid&) = default;
};

/// Who or what a body is.
struct Actor {
  Uuid uuid;  ///< The same UUID is the same actor. Left at zero, the feed makes one up.
  std::string kind = "minecraft:player";
  std::string name;
  std::string skin;  ///< The profile's `textures` property, and its signature.
  std::string skin_signature;
  std::string item;   ///< What a dropped or thrown item is.
  std::string block;  ///< What a falling block is.
  bool baby = false;
  /// False if its motion is only what a client was sent of it, which is later and coarser.
  bool first_hand = true;

  /// Whether the kind is `player`, in any game's namespace.
  bool is_player() const { return kind == "player" || kind.ends_with(":player"); }

  friend bool operator==(const Actor&, const Actor&) = default;
};

enum class Pose : std::uint8_t { standing, sneaking, crawling, sleeping, gliding, riptide, dying };

/// Anyone not alive is recorded as not there.
enum class Presence : std::uint8_t { alive, dead, spectating };

struct Flags {
  bool sprinting : 1 = false;
  bool on_ground : 1 = false;
  bool burning : 1 = false;
  bool invisible : 1 = false;
  bool glowing : 1 = false;
  bool hand_raised : 1 = false;  ///< Eating, blocking or drawing a bow.
  bool off_hand : 1 = false;     ///< The raised hand is the off hand.

  friend bool operator==(const Flags&, const Flags&) = default;
};

/// One actor at one tick.
struct Sample {
  Vec3 position;  ///< Of the feet.
  float yaw = 0;  ///< Degrees, as in the game: 0 faces +z and 90 faces -x.
  float pitch = 0;
  std::optional<float> head_yaw;  ///< Absent when the head faces `yaw`.
  Pose pose = Pose::standing;
  Flags flags;
  Presence presence = Presence::alive;
  float health = 20;

  friend bool operator==(const Sample&, const Sample&) = default;
};

/// What a track holds: nothing, a number, a name or another actor. `Who` is `ActorId` on the way
/// into a feed, and `ActorIndex` on the way out of a replay.
template <class Who>
using Value = std::variant<std::monostate, double, std::string_view, Who>;

struct Match {};

struct Team {
  std::string_view name;
};

/// Whose number a parameter is. `Who` is as in `Value`.
template <class Who>
using Holder = std::variant<Match, Team, Who>;

/// The tracks that have a meaning of their own. Any other name is the game's.
namespace tracks {

// Of an actor. Equipment is an item, named as a block is: `minecraft:leather_boots[dye=ff0000]`.
inline constexpr std::string_view main_hand = "main_hand";
inline constexpr std::string_view off_hand = "off_hand";
inline constexpr std::string_view feet = "feet";
inline constexpr std::string_view legs = "legs";
inline constexpr std::string_view chest = "chest";
inline constexpr std::string_view head = "head";
inline constexpr std::array equipment{main_hand, off_hand, feet, legs, chest, head};
inline constexpr std::string_view mount = "mount";  ///< The actor that it rides.
inline constexpr std::string_view ping = "ping";    ///< Milliseconds.

// Of an actor, where they are not the game's usual.
inline constexpr std::string_view scale = "scale";  ///< How many times its usual size it is.
inline constexpr std::string_view reach = "reach";  ///< How far it may hit, in blocks.
inline constexpr std::string_view knockback_resistance = "knockback_resistance";  ///< 0 to 1.
/// An effect's name goes after this, as in `effect/minecraft:speed`. The value is its level,
/// from 1.
inline constexpr std::string_view effect = "effect/";

// Of a world.
inline constexpr std::string_view time = "time";        ///< Ticks since the first dawn.
inline constexpr std::string_view rain = "rain";        ///< 0 to 1.
inline constexpr std::string_view thunder = "thunder";  ///< 0 to 1.
inline constexpr std::string_view tps = "tps";
inline constexpr std::string_view mspt = "mspt";
inline constexpr std::string_view clock = "clock";  ///< The match's, as its adapter names it.
/// A team's name and a parameter's go after this, as in `team/red/score`.
inline constexpr std::string_view team = "team/";

}  // namespace tracks

}  // namespace afterimage
