#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "minecraft/inbound/body.hpp"
#include "minecraft/inbound/motion.hpp"
#include "minecraft/inbound/sightline.hpp"

namespace afterimage::minecraft::inbound {

/// What a client says of one of its ticks.
struct Stride {
  std::optional<Vec3> position;
  std::optional<Look> look;
  bool on_ground = false;
};

/// As much of a player's inventory as shows on their body.
class Inventory {
 public:
  /// A container's window has `size` slots, and ends in the player's hotbar.
  void open(std::int32_t window, std::size_t size);
  /// Window 0 is the player's own.
  void set(std::int32_t window, std::int64_t slot, std::string_view item);
  /// As the game numbers an inventory outside any window: hotbar, pack, armour, off hand.
  void set(std::int64_t index, std::string_view item);
  void hold(std::int32_t slot);

  Equipment equipment() const;

 private:
  static constexpr std::int64_t hotbar = 9;
  static constexpr std::int64_t feet = 36;
  static constexpr std::int64_t off_hand = 40;

  std::array<std::string_view, off_hand + 1> items_;
  std::size_t held_ = 0;
  std::int32_t container_ = 0;
  std::int64_t container_size_ = 0;
};

/// Times a client's answers to the server's keep-alives and pings. The first of those may be 15 s
/// in coming, so until then it goes by the first few teleports and batches of chunks. A client has
/// work to do before it answers one, so the quickest answer is the nearest.
class Stopwatch {
 public:
  using Time = std::chrono::steady_clock::time_point;
  enum class Kind : std::uint8_t { keep_alive, ping, teleport, chunk_batch };

  void ask(Kind kind, std::int64_t id, Time now);
  /// In milliseconds. Absent if nobody asked, or if a better figure is known.
  std::optional<double> answer(Kind kind, std::int64_t id, Time now);

 private:
  struct Question {
    Kind kind;
    std::int64_t id;
    Time asked;
  };

  static bool is_rough(Kind kind) { return kind == Kind::teleport || kind == Kind::chunk_batch; }

  std::deque<Question> questions_;
  int rough_questions_left_ = 8;
  double rough_ceiling_ = std::numeric_limits<double>::infinity();  // A rough answer must beat it.
};

/// A live client's own player, whose body the server never sends.
struct Self {
  Actor actor;
  std::shared_ptr<Sightline> sightline;
  Inventory inventory;
  Stopwatch stopwatch;
  std::string farewell;  ///< Why the server sent them away, if it did.

  /// Until the client confirms it, the server ignores their moves.
  std::optional<std::int32_t> teleport;

  // A client's ticks drift against ours, so two strides often come in one of ours and none in the
  // next. The second waits for that one.
  bool has_strode = false;
  std::optional<Stride> waiting;
  bool has_swung = false;
};

}  // namespace afterimage::minecraft::inbound
