#include "minecraft/inbound/blows.hpp"

#include <algorithm>
#include <utility>

#include "geometry.hpp"

namespace afterimage::minecraft::inbound {
namespace {

constexpr std::size_t max_hits_heard = 64;

void add_hit(Mark& attack, int hit) {
  attack.numbers = {static_cast<double>(static_cast<int>(attack.number(0)) | hit)};
}

}  // namespace

void Blows::damage(std::optional<ActorId> victim, std::optional<ActorId> cause,
                   std::string_view type, std::optional<Vec3> struck_from) {
  if (cause && struck_from) {
    attackers_[*cause] = *struck_from;
    if (victim) {
      attacks_[*victim] = marks_.size();
    }
    marks_.push_back({.kind = marks::attack, .actor = cause, .target = victim});
  }
  if (victim) {
    flinch(*victim);
    Mark& hurt = marks_[hurts_[*victim]];
    hurt.target = cause;
    hurt.text = type;
  }
}

void Blows::flinch(ActorId victim) {
  if (hurts_.try_emplace(victim, marks_.size()).second) {
    marks_.push_back({.kind = marks::hurt, .actor = victim});
  }
}

void Blows::qualify(ActorId victim, int hit) {
  const auto [place, is_new] = attacks_.try_emplace(victim, marks_.size());
  if (is_new) {
    marks_.push_back({.kind = marks::attack, .target = victim});
  }
  add_hit(marks_[place->second], hit);
}

void Blows::qualify(Vec3 attacker, int hit) {
  if (heard_.size() < max_hits_heard) {
    heard_.emplace_back(attacker, hit);
  }
}

void Blows::qualify_by_place(Vec3 place, int hit) {
  std::optional<ActorId> nearest;
  double least = 2;  // Where we have a body can be a few ticks behind its sound.
  for (const auto& [attacker, stood] : attackers_) {
    const Vec3 way = stood - place;
    if (const double distance = length(way); distance <= least) {
      nearest = attacker;
      least = distance;
    }
  }
  for (Mark& mark : marks_) {
    if (nearest && mark.kind == marks::attack && mark.actor == nearest) {
      add_hit(mark, hit);
    }
  }
}

void Blows::death(ActorId victim, std::optional<ActorId> killer) {
  marks_.push_back({.kind = marks::death, .actor = victim, .target = killer});
}

void Blows::explain_death(ActorId victim, std::string message) {
  const auto death = std::ranges::find_if(marks_, [victim](const Mark& mark) {
    return mark.kind == marks::death && mark.actor == victim;
  });
  if (death != marks_.end()) {
    death->text = std::move(message);
  }
}

void Blows::respawn(ActorId actor) {
  marks_.push_back({.kind = marks::respawn, .actor = actor});
}

void Blows::end_tick(Feed& feed, WorldId world) {
  for (const auto& [place, hit] : heard_) {
    qualify_by_place(place, hit);
  }
  for (Mark& mark : marks_) {
    feed.mark(std::move(mark), world);
  }
  marks_.clear();
  hurts_.clear();
  attacks_.clear();
  attackers_.clear();
  heard_.clear();
}

}  // namespace afterimage::minecraft::inbound
