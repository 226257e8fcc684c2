#include "minecraft/inbound/blows.hpp"

#include <algorithm>
#include <utility>

namespace afterimage::minecraft::inbound {

void Blows::damage(std::optional<ActorId> victim, std::optional<ActorId> cause,
                   std::string_view type, bool by_hand) {
  if (cause && by_hand) {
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
  Mark& attack = marks_[place->second];
  attack.numbers = {static_cast<double>(static_cast<int>(attack.number(0)) | hit)};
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
  for (Mark& mark : marks_) {
    feed.mark(std::move(mark), world);
  }
  marks_.clear();
  hurts_.clear();
  attacks_.clear();
}

}  // namespace afterimage::minecraft::inbound
