#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "minecraft/inbound/body.hpp"
#include "minecraft/inbound/handiwork.hpp"
#include "minecraft/inbound/inventory.hpp"
#include "minecraft/inbound/motion.hpp"
#include "minecraft/inbound/sightline.hpp"

namespace afterimage::minecraft::inbound {

/// What a client says of one of its ticks.
struct Stride {
  std::optional<Vec3> position;
  std::optional<Look> look;
  bool on_ground = false;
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
  std::uint8_t game_mode = 0;
  Inventory inventory;
  Handiwork handiwork;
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
