#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/ghost.hpp>

#include "minecraft/outbound/phantoms.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {

class Viewer;

/// A player on a live server, and the ghosts that they are racing.
///
/// Each ghost waits where its run starts until the player has stood there and left, and goes back
/// whenever they do.
class Race {
 public:
  /// How far the start and finish lines are from the ends of a run. A jump on the spot is less.
  static constexpr double margin = 1.5;

  /// `viewer` must outlive it.
  explicit Race(Viewer& viewer) : viewer_{&viewer} {}

  bool on() const;
  /// Of its ghosts. No two are alike.
  Words names() const;

  /// The lane for a ghost: that of the same `run`, if it is being raced already.
  Result<std::size_t> lane_for(std::string_view run) const;
  /// Gives the name that it goes by. The viewer must be on a live server, and watching nothing.
  std::string enter(std::size_t lane, std::string run, Ghost ghost);
  /// False if no ghost has that name.
  bool dismiss(std::string_view name);
  void restart();
  /// Does nothing if it is not on. `why` is told to them.
  void stop(std::string_view why = {});

  /// Every 50 ms.
  void tick();

 private:
  enum class Phase { waiting, ready, running, finished };

  struct Rival {
    std::string run;
    std::string name;
    Ghost ghost;
    Phase phase = Phase::waiting;
    std::chrono::milliseconds clock{};

    bool at_start() const { return phase == Phase::waiting || phase == Phase::ready; }
    void follow(Vec3 racer, bool teleported);
    std::string standing(Vec3 racer) const;
  };

  minecraft::Phantoms& phantoms();
  void clear(std::size_t lane);
  void play(std::size_t lane, Vec3 racer, bool teleported);
  void show_standings(Vec3 racer);

  Viewer* viewer_;
  std::array<std::optional<Rival>, minecraft::Phantoms::tints.size()> lanes_;
  std::uint32_t teleports_ = 0;  // The player's, as of the last tick.
  std::int64_t ticks_ = 0;
};

}  // namespace afterimage::viewing
