#include "minecraft/inbound/sightline.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include <boost/container_hash/hash.hpp>

#include "frame.hpp"
#include "minecraft/inbound/echoes.hpp"

namespace afterimage::minecraft {
namespace {

/// The longest window, and the longest that a capture can go on after it.
constexpr std::int64_t ticks_kept = std::int64_t{300 + 60} * 20;
constexpr std::size_t most_kept = 65'536;
constexpr Tick never{std::numeric_limits<std::int64_t>::max()};

template <class Entry>
void forget(std::deque<Entry>& entries, Tick Entry::* when, Tick now) {
  while (!entries.empty() &&
         (entries.size() > most_kept || now - entries.front().*when > ticks_kept)) {
    entries.pop_front();
  }
}

bool has_sighting(const Statement& statement, const Uuid& actor, Tick tick) {
  return std::ranges::any_of(
      std::ranges::equal_range(statement.sightings, actor, {}, &Statement::Sighting::actor),
      [tick](const auto& sighting) { return sighting.from <= tick && tick < sighting.until; });
}

}  // namespace

Fingerprint fingerprint(const Mark& mark) {
  const ActorId actor = mark.actor.value_or(ActorId{});
  const Millimetres place = to_millimetres(mark.place.value_or(Vec3{}), {});
  return boost::hash_value(std::tie(mark.kind, actor.generation, place, mark.numbers, mark.text));
}

void Sightline::open_tick(Tick tick) {
  now_ = tick;
  forget(past_, &Statement::Sighting::until, now_);
  forget(heard_, &Statement::Hearing::tick, now_);
  past_before_ = past_.size();
  heard_before_ = heard_.size();
}

void Sightline::end_tick(Tick tick) {
  if (tick == now_) {
    return;
  }
  const auto postpone = [&](Tick& when) { when = when == now_ ? tick : when; };
  for (auto& [actor, since] : in_sight_) {
    postpone(since);
  }
  for (std::size_t i = past_before_; i < past_.size(); ++i) {
    postpone(past_[i].from);
    postpone(past_[i].until);
  }
  for (std::size_t i = heard_before_; i < heard_.size(); ++i) {
    postpone(heard_[i].tick);
  }
}

void Sightline::gain(const Uuid& actor) {
  in_sight_.emplace(actor, now_);
}

void Sightline::lose(const Uuid& actor) {
  if (const auto found = in_sight_.find(actor); found != in_sight_.end()) {
    past_.push_back({actor, found->second, now_});
    in_sight_.erase(found);
  }
}

bool Sightline::has_seen(const Uuid& actor) const {
  return in_sight_.contains(actor) ||
         std::ranges::find(past_, actor, &Statement::Sighting::actor) != past_.end();
}

Statement Sightline::statement(const Uuid& player) const {
  Statement statement{player, {past_.begin(), past_.end()}, {heard_.begin(), heard_.end()}};
  for (const auto& [actor, since] : in_sight_) {
    statement.sightings.push_back({actor, since, never});
  }
  return statement;
}

Testimony::Testimony(const Uuid& subject, std::vector<Statement> statements)
    : subject_{subject}, statements_{std::move(statements)} {
  for (Statement& statement : statements_) {
    std::ranges::sort(statement.sightings);
    std::ranges::sort(statement.hearings);
  }
}

/// Every client has its own player in sight, for as long as its connection is read.
template <class Test>
bool Testimony::all_agree(Tick tick, Test test) const {
  const auto own = std::ranges::find(statements_, subject_, &Statement::player);
  if (own != statements_.end() && has_sighting(*own, subject_, tick)) {
    return test(*own);
  }
  bool anyone = false;
  for (const Statement& statement : statements_) {
    if (has_sighting(statement, subject_, tick)) {
      if (!test(statement)) {
        return false;
      }
      anyone = true;
    }
  }
  return anyone;
}

bool Testimony::saw(const Uuid& actor, Tick tick) const {
  return actor == subject_ ||
         all_agree(tick, [&](const Statement& s) { return has_sighting(s, actor, tick); });
}

bool Testimony::heard(const Mark& mark, Tick tick) const {
  return !inbound::Echoes::applies_to(mark) || all_agree(tick, [&](const Statement& s) {
    return std::ranges::binary_search(s.hearings, Statement::Hearing{fingerprint(mark), tick});
  });
}

}  // namespace afterimage::minecraft
