#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <tuple>
#include <utility>
#include <vector>

#include <afterimage/rewind.hpp>

#include "geometry.hpp"
#include "limits.hpp"
#include "wake.hpp"
#include "walls.hpp"

namespace afterimage {
namespace {

constexpr std::chrono::milliseconds longest_cap{10'000};
constexpr double longest_attack = 10'000;

template <class T>
using Ruling = tl::expected<T, Rejection>;

tl::unexpected<Rejection> reject(Rejection why) {
  return tl::unexpected{why};
}

/// Of length 1, however long or short `way` is. Absent if it points nowhere.
std::optional<Vec3> heading_of(Vec3 way) {
  const double longest = std::max({std::abs(way.x), std::abs(way.y), std::abs(way.z)});
  way = {way.x / longest, way.y / longest, way.z / longest};
  return in_range(way) ? std::optional{way * (1 / length(way))} : std::nullopt;
}

bool is_sound(const HitRules& rules) {
  const auto fits = [](double number) { return 0 <= number && number <= longest_attack; };
  return rules.physique && rules.origin_age.count() >= 0 &&
         std::ranges::all_of(std::array{rules.range, rules.reach, rules.arc, rules.tolerance,
                                        rules.origin_tolerance, rules.largest_body},
                             fits);
}

/// A part of a body as it once stood, and an attack as seen from its feet.
struct Limb {
  Limb(const Wake::Figure& figure, const BodyPart& part, Vec3 origin, Vec3 heading)
      : owner{figure.id},
        name{part.name},
        shape{scaled(part.shape, figure.scale)},
        feet{figure.sample.position},
        yaw{part.turns ? figure.sample.yaw : 0},
        eye{turned(origin - feet, -yaw)},
        way{turned(heading, -yaw)} {}

  Impact struck_at(Vec3 point) const {
    return {owner, name, feet + turned(point, yaw), length(point - eye)};
  }

  ActorId owner;
  std::string_view name;
  Shape shape;
  Vec3 feet;
  float yaw;
  Vec3 eye;
  Vec3 way;
};

/// Where a ray meets a part.
struct Contact {
  bool grazes;   ///< It does so only by the tolerance.
  double along;  ///< The ray.
  Impact impact;
};

/// Where to look for a way past a wall: the nearest point, the one aimed at, and its extremities.
std::vector<Vec3> openings_of(const Limb& limb) {
  std::vector<Vec3> points{nearest(limb.shape, limb.eye)};
  if (const auto along = entry(limb.shape, limb.eye, limb.way)) {
    points.push_back(limb.eye + limb.way * *along);
  }
  const auto [low, high] = bounds_of(limb.shape);
  for (const double y : {high.y, (low.y + high.y) / 2, low.y}) {
    for (const double x : {(low.x + high.x) / 2, low.x, high.x}) {
      for (const double z : {(low.z + high.z) / 2, low.z, high.z}) {
        points.push_back(nearest(limb.shape, {x, y, z}));
      }
    }
  }
  return points;
}

/// Judges one attack.
class Umpire {
 public:
  /// Holds the attack to all that does not depend on whom it hit.
  static Ruling<Umpire> admit(const Attack& attack, const HitRules& rules, const Wake& wake,
                              const FeedState* feed) {
    const std::optional<Vec3> heading = heading_of(attack.direction);
    if (!heading || !std::isfinite(attack.seen) || !in_range(attack.origin.value_or(Vec3{})) ||
        !is_sound(rules)) {
      return reject(Rejection::malformed);
    }
    const auto attacker = feed ? wake.find(attack.attacker, wake.last()) : std::nullopt;
    if (!attacker) {
      return reject(Rejection::no_attacker);
    }
    if (attack.seen > wake.last() || attack.seen < wake.first()) {
      return reject(attack.seen > wake.last() ? Rejection::in_future : Rejection::too_old);
    }

    Umpire umpire{rules, wake, *feed, *attacker, attack.seen, *heading};
    const Vec3 eyes = umpire.eyes_of(*attacker);
    if (!in_range(eyes)) {
      return reject(Rejection::malformed);
    }
    umpire.origin_ = attack.origin.value_or(eyes);
    if (attack.origin && !umpire.is_origin_true()) {
      return reject(Rejection::false_origin);
    }
    return umpire;
  }

  Verdict ray() const {
    const Capsule path{origin_, origin_ + heading_ * rules_->range,
                       rules_->tolerance * std::numbers::sqrt3};
    std::vector<Contact> contacts;
    for (const Wake::Figure& figure : wake_->near(path, rules_->largest_body, world_, seen_)) {
      if (figure.id == attacker_) {
        continue;
      }
      const std::span<const BodyPart> parts = physique_of(figure).parts;
      if (!are_sound(parts)) {
        return reject(Rejection::malformed);
      }
      if (const std::optional<Contact> contact = first_contact(figure, parts)) {
        contacts.push_back(*contact);
      }
    }

    std::ranges::stable_sort(contacts, {}, &Contact::along);
    for (const auto& [grazes, along, impact] : contacts) {
      // The tolerance may stick out through a wall that the body is behind.
      const Vec3 reached = origin_ + heading_ * along;
      if (is_clear(origin_, reached, seen_) &&
          (!grazes || is_clear(reached, impact.point, seen_))) {
        return impact;
      }
    }
    return reject(contacts.empty() ? Rejection::missed : Rejection::blocked);
  }

  Verdict melee(ActorId target) const {
    const std::optional<Wake::Figure> figure = wake_->find(target, seen_);
    const bool is_near = figure && figure->world == world_ && target != attacker_;
    const auto parts = is_near ? physique_of(*figure).parts : std::span<const BodyPart>{};
    if (parts.empty() || !are_sound(parts)) {
      return reject(parts.empty() ? Rejection::no_target : Rejection::malformed);
    }

    const double reach = rules_->reach + rules_->tolerance;
    Rejection why = Rejection::out_of_reach;
    std::vector<std::pair<Approach, Limb>> faced;
    for (const BodyPart& part : parts) {
      const Limb limb{*figure, part, origin_, heading_};
      if (const Approach approach{limb.shape, limb.eye, limb.way}; approach.reach <= reach) {
        why = Rejection::missed;
        if (angle_to(grown(limb.shape, rules_->tolerance), limb.eye, limb.way) <= rules_->arc) {
          faced.emplace_back(approach, limb);
        }
      }
    }

    std::ranges::stable_sort(
        faced, {}, [](const auto& one) { return std::pair{one.first.angle, one.first.reach}; });
    for (const auto& [approach, limb] : faced) {
      why = Rejection::blocked;
      for (const Vec3 point : openings_of(limb)) {
        const Impact impact = limb.struck_at(point);
        if (impact.distance <= reach && is_clear(origin_, impact.point, seen_)) {
          return impact;
        }
      }
    }
    return reject(why);
  }

 private:
  Umpire(const HitRules& rules, const Wake& wake, const FeedState& feed,
         const Wake::Figure& attacker, double seen, Vec3 heading)
      : rules_{&rules},
        wake_{&wake},
        feed_{&feed},
        attacker_{attacker.id},
        world_{attacker.world},
        seen_{seen},
        heading_{heading} {}

  static bool are_sound(std::span<const BodyPart> parts) {
    return std::ranges::all_of(parts, [](const BodyPart& part) { return is_sound(part.shape); });
  }

  Physique physique_of(const Wake::Figure& figure) const {
    return rules_->physique(figure.id, *figure.actor, figure.sample);
  }

  Vec3 eyes_of(const Wake::Figure& figure) const {
    return figure.sample.position + Vec3{.y = physique_of(figure).eye_height * figure.scale};
  }

  bool is_clear(Vec3 from, Vec3 to, double tick) const {
    if (rules_->is_blocked && rules_->is_blocked(from, to, world_, tick)) {
      return false;
    }
    return !rules_->is_solid ||
           std::ranges::none_of(blocks_between(from, to, world_, *feed_, wake_->after(tick)),
                                std::cref(rules_->is_solid));
  }

  /// A client draws itself in the present, so this goes by the last commit, and not by `seen_`.
  bool is_origin_true() const {
    const double age = std::chrono::duration<double>{rules_->origin_age}.count() * feed_->tick_rate;
    const double earliest = std::max(wake_->last() - age, wake_->first());
    Vec3 later;
    for (double tick = wake_->last();;) {
      const std::optional<Wake::Figure> attacker = wake_->find(attacker_, tick);
      if (attacker && attacker->world == world_) {
        const Vec3 then = eyes_of(*attacker);
        const Vec3 eyes = nearest(Capsule{then, attacker->travels ? later : then}, origin_);
        if (length(origin_ - eyes) <= rules_->origin_tolerance && is_clear(eyes, origin_, tick)) {
          return true;
        }
        later = then;
      }
      if (tick == earliest) {
        return false;
      }
      tick = std::max(tick - 1, earliest);
    }
  }

  /// A part that the ray truly meets comes first, so that no shoulder's tolerance hides a head.
  std::optional<Contact> first_contact(const Wake::Figure& figure,
                                       std::span<const BodyPart> parts) const {
    std::optional<Contact> first;
    for (const BodyPart& part : parts) {
      const Limb limb{figure, part, origin_, heading_};
      for (const bool grazes : {false, true}) {
        const auto along =
            entry(grown(limb.shape, grazes ? rules_->tolerance : 0), limb.eye, limb.way);
        if (along && *along <= rules_->range &&
            (!first || std::tie(grazes, *along) < std::tie(first->grazes, first->along))) {
          first = {grazes, *along,
                   limb.struck_at(nearest(limb.shape, limb.eye + limb.way * *along))};
        }
      }
    }
    return first;
  }

  const HitRules* rules_;
  const Wake* wake_;
  const FeedState* feed_;
  ActorId attacker_;
  WorldId world_;
  double seen_;
  Vec3 heading_;
  Vec3 origin_;
};

}  // namespace

std::string_view to_string(Rejection rejection) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"malformed", "in_future", "too_old", "no_attacker", "false_origin", "no_target",
       "out_of_reach", "missed", "blocked"});
  static_assert(names.size() == static_cast<std::size_t>(Rejection::blocked) + 1);
  return names[static_cast<std::size_t>(rejection)];
}

struct Rewind::State {
  /// Brings the wake up to date. Null if there is nothing to go by.
  const FeedState* catch_up() {
    const auto living = ring.lock();
    return living && *living && wake.catch_up(**living) ? &(*living)->feed() : nullptr;
  }

  Ruling<Umpire> admit(const Attack& attack, const HitRules& rules) {
    return Umpire::admit(attack, rules, wake, catch_up());
  }

  std::weak_ptr<const std::optional<Ring>> ring;
  Wake wake;
};

Rewind::Rewind(const BlackBox& box, std::chrono::milliseconds cap)
    : state_{std::make_unique<State>(box.ring(), Wake{std::clamp(cap, {}, longest_cap)})} {}

Rewind::Rewind(Rewind&&) noexcept = default;
Rewind& Rewind::operator=(Rewind&&) noexcept = default;
Rewind::~Rewind() = default;

Verdict Rewind::validate_ray(const Attack& attack, const HitRules& rules) {
  return state_->admit(attack, rules).and_then([](const Umpire& umpire) { return umpire.ray(); });
}

Verdict Rewind::validate_melee(const Attack& attack, ActorId target, const HitRules& rules) {
  return state_->admit(attack, rules).and_then([target](const Umpire& umpire) {
    return umpire.melee(target);
  });
}

std::optional<Sample> Rewind::sample(ActorId actor, double tick) {
  const Wake& wake = state_->wake;
  const bool is_known =
      state_->catch_up() != nullptr && wake.first() <= tick && tick <= wake.last();
  const auto figure = is_known ? wake.find(actor, tick) : std::nullopt;
  return figure ? std::optional{figure->sample} : std::nullopt;
}

}  // namespace afterimage
