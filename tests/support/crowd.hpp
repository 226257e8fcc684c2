#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <vector>

#include <afterimage/feed.hpp>

namespace afterimage::testing {

/// Bodies that move by Minecraft's rules, the same on every run. Players sprint, jump and look
/// about all the time. Mobs stroll for a few seconds, and rest for twice as long.
class Crowd {
 public:
  Crowd(std::size_t players, std::size_t mobs);

  void tick();

  /// The players come first.
  std::span<const Sample> samples() const { return samples_; }
  /// Those whom the last tick changed.
  std::span<const std::size_t> changed() const { return changed_; }

  /// Adds everybody, in order.
  std::vector<ActorId> enter(Feed& feed) const;

 private:
  struct Mover {
    Vec3 velocity;
    float turn = 0;  // Degrees a tick.
    bool strolling = false;
    int ticks_left = 0;
  };

  double between(double least, double most);
  void fight(Sample& body, Mover& mover);
  void stroll(Sample& body, Mover& mover);
  void move(Sample& body, Mover& mover, double push) const;

  std::size_t players_;
  double radius_;
  std::vector<Sample> samples_;
  std::vector<Mover> movers_;
  std::vector<std::size_t> changed_;
  std::mt19937 random_{1};
};

}  // namespace afterimage::testing
