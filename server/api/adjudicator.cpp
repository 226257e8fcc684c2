#include "api/adjudicator.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "api/values.hpp"
#include "feed_state.hpp"
#include "geometry.hpp"
#include "minecraft/hitbox.hpp"
#include "minecraft/names.hpp"

namespace afterimage::api {
namespace {

constexpr int max_body_parts = 256;
constexpr int max_exceptions = 1024;

static_assert(plugin::Verdict::IN_FUTURE == static_cast<int>(Rejection::in_future) + 1 &&
              plugin::Verdict::BLOCKED == static_cast<int>(Rejection::blocked) + 1);

Outcome<Shape> shape_of(const plugin::BodyPart& part) {
  std::optional<Shape> shape;
  if (part.has_box()) {
    shape = Box{read(part.box().low()), read(part.box().high())};
  } else if (part.has_capsule()) {
    shape =
        Capsule{read(part.capsule().from()), read(part.capsule().to()), part.capsule().radius()};
  } else if (part.has_sphere()) {
    shape = Sphere{read(part.sphere().centre()), part.sphere().radius()};
  }
  if (!shape || !is_sound(*shape)) {
    return refuse(Failure::INVALID,
                  "a body part needs a shape, of finite numbers, that is not inside out");
  }
  return *shape;
}

double usual_reach_of(const FeedState::Body& body) {
  std::string_view item;
  std::optional<double> attribute;
  for (const Tracks::Track& track : body.tracks) {
    const auto* text = std::get_if<std::string>(&track.held);
    const auto* number = std::get_if<double>(&track.held);
    item = text && track.name == tracks::main_hand ? *text : item;
    attribute = number && track.name == tracks::reach ? *number : attribute;
  }
  return minecraft::usual_reach(item, attribute);
}

/// Puts one attack to a game's rewind.
class Adjudicator {
 public:
  Adjudicator(const plugin::Attack& attack, Game& game)
      : attack_{&attack}, game_{&game}, feed_{&FeedState::of(game.feed())} {}

  Outcome<plugin::Verdict> judge(bool is_melee) {
    return read_lists()
        .and_then([&] { return find(attack_->attacker()); })
        .and_then([&](ActorId attacker) {
          const auto target = is_melee ? find(attack_->target()) : ActorId{};
          return target.and_then([&](ActorId id) {
            return write(rule_on(attacker, is_melee ? std::optional{id} : std::nullopt));
          });
        });
  }

 private:
  /// One who is not in the feed has an id that is nobody's.
  Outcome<ActorId> find(const std::string& uuid) const {
    return outcome_of(read_uuid(uuid)).map([this](Uuid who) {
      return game_->feed().find(who).value_or(ActorId{});
    });
  }

  Outcome<> read_lists() {
    if (attack_->max_rewind_ms() > Game::longest_rewind.count()) {
      return refuse(Failure::LIMIT, "max_rewind_ms may be up to 2000");
    }
    if (attack_->parts_size() > max_body_parts ||
        std::max(attack_->ignore_size(), attack_->walls_size()) > max_exceptions) {
      return refuse(Failure::LIMIT,
                    "an attack may list 256 body parts, 1024 actors to ignore and 1024 walls");
    }
    for (const std::string& uuid : attack_->ignore()) {
      const Result<Uuid> who = read_uuid(uuid);
      if (!who) {
        return refuse(who.error());
      }
      ignored_.insert(*who);
    }
    for (const plugin::BodyPart& part : attack_->parts()) {
      const Outcome<Shape> shape = shape_of(part);
      if (!shape) {
        return refuse(shape.error());
      }
      parts_[part.kind()].push_back({part.name(), *shape, part.turns()});
      const auto [low, high] = bounds_of(*shape);
      largest_part_ = std::max(largest_part_, length(low) + length(high - low));
    }
    for (const std::string& block : attack_->walls()) {
      walls_.insert(minecraft::without_namespace(block));
    }
    return {};
  }

  Verdict rule_on(ActorId attacker, std::optional<ActorId> target) {
    const auto last = static_cast<double>(feed_->last_tick.value_or(Tick{}).count);
    const auto before_last = [&](double milliseconds) {
      return last - milliseconds * feed_->tick_rate / 1000;
    };
    Rewind& rewind = game_->rewind();
    const Attack attack{
        .attacker = attacker,
        .seen = attack_->has_tick() ? attack_->tick() + static_cast<double>(game_->shift())
                                    : before_last(attack_->lag_ms()),
        .origin = attack_->has_origin() ? std::optional{read(attack_->origin())} : std::nullopt,
        .direction = attack_->has_direction()
                         ? read(attack_->direction())
                         : gaze(rewind.sample(attacker, last).value_or(Sample{}))};
    if (std::isfinite(attack.seen) && attack.seen < before_last(attack_->max_rewind_ms())) {
      return tl::unexpected{Rejection::too_old};
    }
    return target ? rewind.validate_melee(attack, *target, rules_for(attacker))
                  : rewind.validate_ray(attack, rules_for(attacker));
  }

  HitRules rules_for(ActorId attacker) {
    HitRules rules{.physique = std::bind_front(&Adjudicator::physique_of, this)};
    if (!attack_->through_walls()) {
      rules.is_solid = std::bind_front(&Adjudicator::is_wall, this);
    }
    if (const FeedState::Body* body = feed_->find(attacker)) {
      rules.reach = usual_reach_of(*body);
    }
    rules.largest_body = std::max(rules.largest_body, largest_part_);

    const auto set = []<class T>(T& rule, bool is_given, auto value) {
      rule = is_given ? T{value} : rule;
    };
    set(rules.range, attack_->has_range(), attack_->range());
    set(rules.reach, attack_->has_reach(), attack_->reach());
    set(rules.arc, attack_->has_arc(), attack_->arc());
    set(rules.tolerance, attack_->has_tolerance(), attack_->tolerance());
    set(rules.origin_tolerance, attack_->has_origin_tolerance(), attack_->origin_tolerance());
    set(rules.origin_age, attack_->has_origin_age_ms(), attack_->origin_age_ms());
    return rules;
  }

  Physique physique_of(ActorId id, const Actor& actor, const Sample& sample) {
    met_[id] = actor.uuid;
    const auto [width, height, eyes] = minecraft::hitbox_of(actor, sample.pose);
    hitbox_ = {"body", Box::upright(width, height)};

    Physique physique{.eye_height = attack_->has_eye_height() ? attack_->eye_height() : eyes};
    if (ignored_.contains(actor.uuid)) {
      return physique;
    }
    if (const auto own = parts_.find(actor.kind); own != parts_.end()) {
      physique.parts = own->second;
    } else if (minecraft::can_be_struck(actor)) {
      physique.parts = {&hitbox_, 1};
    }
    return physique;
  }

  bool is_wall(std::string_view block) const {
    using namespace minecraft;
    return walls_.empty() ? is_whole_block(block)
                          : walls_.contains(without_namespace(without_properties(block)));
  }

  Outcome<plugin::Verdict> write(const Verdict& verdict) const {
    plugin::Verdict out;
    if (verdict) {
      out.set_outcome(plugin::Verdict::HIT);
      out.set_target(met_.at(verdict->target).to_string());
      out.set_part(write_text(verdict->part));
      *out.mutable_point() = api::write(verdict->point);
      out.set_distance(verdict->distance);
    } else if (verdict.error() == Rejection::malformed) {
      return refuse(Failure::INVALID,
                    "an attack needs finite numbers, a direction that is not zero, and lengths "
                    "from 0 to 10000");
    } else {
      out.set_outcome(static_cast<plugin::Verdict::Outcome>(static_cast<int>(verdict.error()) + 1));
    }
    return out;
  }

  const plugin::Attack* attack_;
  Game* game_;
  const FeedState* feed_;
  std::set<Uuid> ignored_;
  std::set<std::string_view> walls_;
  std::map<std::string_view, std::vector<BodyPart>> parts_;  // By kind.
  double largest_part_ = 0;
  BodyPart hitbox_;
  std::map<ActorId, Uuid> met_;  // The feed no longer knows a target who has left.
};

}  // namespace

Outcome<plugin::Response> validate(const plugin::Request& request, Game& game) {
  const bool is_melee = request.has_validate_melee();
  Adjudicator adjudicator{is_melee ? request.validate_melee() : request.validate_ray(), game};
  return adjudicator.judge(is_melee).map([](const plugin::Verdict& verdict) {
    plugin::Response response;
    *response.mutable_verdict() = verdict;
    return response;
  });
}

}  // namespace afterimage::api
