#pragma once

// Whether an attack hit what its player was looking at, which was the game of a moment ago.

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <tl/expected.hpp>

#include <afterimage/black_box.hpp>
#include <afterimage/model.hpp>
#include <afterimage/shape.hpp>

namespace afterimage {

/// What a client says that it did. None of it is trusted but `attacker`.
struct Attack {
  ActorId attacker;
  double seen = 0;  ///< The tick at which it was drawing everybody else, with the fraction.
  std::optional<Vec3> origin;  ///< By default, the attacker's eyes at the last commit.
  Vec3 direction;              ///< Of any length but zero.
};

struct BodyPart {
  std::string_view name;
  Shape shape;         ///< From the feet. It is multiplied by the actor's `tracks::scale`.
  bool turns = false;  ///< With the body's yaw. If so, `shape` is of one who faces +z.
};

struct Physique {
  std::span<const BodyPart> parts;  ///< With none, attacks pass through.
  double eye_height = 0;
};

/// How the game judges one weapon. Lengths are in blocks. The callbacks must not write to the feed.
struct HitRules {
  /// Needed. Its parts must last until its next call, and their names as long as the verdict.
  std::function<Physique(ActorId id, const Actor& actor, const Sample& sample)> physique;
  /// Whether a block of the feed's ground is a cube that stops attacks. If empty, none is.
  std::function<bool(std::string_view block)> is_solid;
  /// Whether the game's own walls cut this line at this tick. If empty, it has none.
  std::function<bool(Vec3 from, Vec3 to, WorldId world, double tick)> is_blocked;

  double range = 100;       ///< How far a ray goes; up to 10,000.
  double reach = 3;         ///< How far a blow goes; up to 10,000.
  double arc = 30;          ///< Degrees by which a blow may be aimed off its target.
  double tolerance = 0.05;  ///< How much larger each part is taken to be, on every side.

  /// An origin must be this near to where the attacker's eyes were in the last `origin_age`.
  double origin_tolerance = 0.5;
  std::chrono::milliseconds origin_age{100};

  /// No part reaches further from its body's feet, at scale 1. A ray asks for no `physique` of
  /// those whom it passes at a greater distance.
  double largest_body = 16;
};

struct Impact {
  ActorId target;  ///< They were alive at the tick that was seen, but may have died or left since.
  std::string_view part;
  Vec3 point;           ///< On the part, as it was then.
  double distance = 0;  ///< From the origin to `point`.
};

enum class Rejection {
  malformed,     ///< A number is not finite or is out of its range, or there is no `physique`.
  in_future,     ///< `seen` is after the last commit.
  too_old,       ///< `seen` is further back than the cap, or than the black box goes.
  no_attacker,   ///< They are dead, spectating or gone at the last commit.
  false_origin,  ///< It is too far from the attacker's eyes, or across a wall from them.
  no_target,     ///< A blow's target was not there to be hit.
  out_of_reach,  ///< A blow's target was too far away.
  missed,
  blocked,  ///< It would have hit, but for a wall.
};

/// The enumerator's own name, such as `too_old`.
std::string_view to_string(Rejection rejection);

/// A rejection is an answer, and not an error.
using Verdict = tl::expected<Impact, Rejection>;

/// Reads the last moments of a feed out of its black box, as playback would show them. It knows
/// the ticks that were committed, and only those actors whom the box keeps. That takes in those who
/// are hidden from captures.
///
/// Use it on the feed's thread. It costs nothing until it is asked. Once the feed or every share in
/// its box is gone, it knows nobody.
class Rewind {
 public:
  /// `cap` is how far it will go back from the last commit, and is kept within 0 to 10 seconds.
  explicit Rewind(const BlackBox& box,
                  std::chrono::milliseconds cap = std::chrono::milliseconds{500});
  Rewind(Rewind&&) noexcept;
  Rewind& operator=(Rewind&&) noexcept;
  ~Rewind();

  /// The nearest body in the attacker's world that the ray meets.
  [[nodiscard]] Verdict validate_ray(const Attack& attack, const HitRules& rules);
  /// Whether `target` was within reach, within the arc, and not wholly behind a wall.
  [[nodiscard]] Verdict validate_melee(const Attack& attack, ActorId target, const HitRules& rules);

  /// Absent if they were not there, or if `tick` is too old or in the future.
  std::optional<Sample> sample(ActorId actor, double tick);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace afterimage
