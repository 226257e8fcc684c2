#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <afterimage/black_box.hpp>
#include <afterimage/rewind.hpp>

#include "api/refusal.hpp"
#include "studio.hpp"
#include "venue.hpp"

namespace afterimage::api {

class Mirror;

/// One game server's studio, as its plugins share it: its worlds, and who closes its ticks.
class Game {
 public:
  /// Tells one connection from another.
  enum class Member : std::uint64_t {};

  struct Terms {
    std::string name;
    int tick_rate = 20;
    bool clocked = false;

    friend bool operator==(const Terms&, const Terms&) = default;
  };

  static constexpr std::chrono::milliseconds longest_rewind{2000};

  /// The proxy's, which writes and commits it.
  explicit Game(Venue& venue);
  /// One that plugins push.
  Game(Venue& venue, Terms terms);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  const Terms& terms() const { return terms_; }
  Studio& studio() { return *studio_; }
  Feed& feed() { return studio_->feed(); }
  /// The plugins' share in the black box, which has their hides.
  BlackBox& box() { return box_; }
  Rewind& rewind() { return rewind_; }
  /// Null for the proxy's.
  Mirror* mirror() { return mirror_.get(); }

  Outcome<WorldId> world(const std::string& name, const std::optional<std::string>& dimension = {});
  Outcome<Anchor> anchor(const plugin::Anchor& anchor);
  const std::map<std::string, WorldId>& worlds() const { return worlds_; }

  /// Counts what the feed or a recorder must hold until the next commit, and fails at the limit.
  Outcome<> reserve(std::size_t bytes, std::size_t items);
  /// Commits, if `member` keeps the time. It takes that over unless somebody else is doing it.
  Outcome<> close_tick(Member member, Tick tick);
  bool keeps_time(Member member) const { return timekeeper_ == member; }
  /// From the timekeeper's ticks to the feed's.
  std::int64_t shift() const { return shift_; }
  void leave(Member member);

  /// Every 50 ms.
  void tick();

 private:
  Result<> commit(Tick tick);
  bool is_stalled() const;

  Terms terms_;
  std::unique_ptr<Studio> own_studio_;
  Studio* studio_;
  BlackBox box_;
  Rewind rewind_{box_, longest_rewind};
  std::unique_ptr<Mirror> mirror_;
  std::map<std::string, WorldId> worlds_;
  std::size_t reserved_ = 0;

  std::optional<Member> timekeeper_;
  std::int64_t shift_ = 0;
  std::optional<Tick> last_tick_;
  net::Clock::time_point started_ = net::Clock::now();
  net::Clock::time_point committed_ = started_;
  bool warned_ = false;
};

/// For a call that needs a game, from a plugin that has none.
inline Refusal no_feed() {
  return {Failure::INVALID, "this is not a proxy, and the hello named no feed"};
}

}  // namespace afterimage::api
