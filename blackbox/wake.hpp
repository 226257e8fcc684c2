#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <afterimage/shape.hpp>

#include "rerun.hpp"
#include "ring.hpp"

namespace afterimage {

/// The newest commits of a ring, decoded. It holds nothing that the ring does not, and is filled
/// only when it is asked for. Times are ticks, with the fraction.
class Wake {
 public:
  /// Somebody who was there.
  struct Figure {
    ActorId id;
    const Actor* actor = nullptr;
    WorldId world{};
    double scale = 1;
    Sample sample;
    bool travels = false;  ///< They went on to their place at the next tick, and did not leap.
  };

  struct FormerBlock {
    WorldId world;
    BlockPos at;
    std::string was;
  };

  using FormerGround = std::variant<FormerBlock, Rerun::SectionChange>;

  /// One commit.
  struct Still {
    struct Body {
      const Actor* actor = nullptr;  ///< Null if it is not there.
      Frame frame;
      std::uint32_t generation = 0;
      WorldId world{};
      float scale = 1;
      bool teleported = false;
    };

    std::size_t commit = 0;
    Tick tick;
    std::vector<Body> bodies;          ///< By slot.
    std::vector<FormerGround> ground;  ///< What the commit replaced, in order.
  };

  explicit Wake(std::chrono::milliseconds cap) : cap_{cap} {}

  /// Reads what has been committed since the last call, as far as it bears on the cap. The rest may
  /// be used from when this returns true until the ring next turns.
  bool catch_up(const Ring& ring);

  double first() const { return first_; }
  double last() const { return static_cast<double>(stills_.back().tick.count); }

  // Each `tick` is from `first` to `last`.

  std::optional<Figure> find(ActorId id, double tick) const;
  /// Those whose feet were within `size` times their scale of `region`.
  std::vector<Figure> near(const Capsule& region, double size, WorldId world, double tick) const;
  /// Oldest first.
  std::span<const Still> after(double tick) const;

 private:
  /// The stills that a time lies between. They are the same across skipped ticks.
  struct Moment {
    const Still* now;
    const Still* next;
    double fraction;

    std::optional<Figure> figure(std::uint32_t slot) const;
  };

  Moment moment(double tick) const;
  void take_still(std::size_t commit);
  void drop_oldest();

  std::chrono::duration<double> cap_;
  std::optional<Rerun> rerun_;
  std::size_t next_commit_ = 0;
  double first_ = 0;
  std::vector<Still> stills_;
  std::size_t bodies_ = 0;  // In all the stills.
  Still spare_;
};

}  // namespace afterimage
