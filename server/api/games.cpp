#include "api/games.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/mirror.hpp"
#include "limits.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_games = 64;

Outcome<> check(const Game::Terms& terms) {
  if (terms.name.empty() || terms.name.size() > max_name_size) {
    return refuse(Failure::INVALID, "a feed needs a name, of up to 1024 bytes");
  }
  if (terms.tick_rate < 1 || terms.tick_rate > max_tick_rate) {
    return refuse(Failure::INVALID, "a feed's tick rate is 1 to 1000");
  }
  if (terms.clocked && terms.tick_rate != 20) {
    return refuse(Failure::INVALID, "a clocked feed's tick rate is 20");
  }
  return {};
}

/// How lately a game had a player. The proxy does not say when one left.
net::Clock::time_point last_seen(Game& game, Uuid player) {
  using Time = net::Clock::time_point;
  if (game.feed().find(player)) {
    return Time::max();
  }
  const Mirror* mirror = game.mirror();
  return mirror ? mirror->departure_of(player).value_or(Time::min()) : Time{};
}

}  // namespace

Games::Games(Venue& venue)
    : venue_{&venue}, proxy_{venue.studio ? std::make_shared<Game>(venue) : nullptr} {}

Outcome<std::shared_ptr<Game>> Games::join(const Game::Terms& terms) {
  if (Outcome<> sound = check(terms); !sound) {
    return refuse(sound.error());
  }
  auto found = std::ranges::find_if(pushed_, [&](const Pushed& pushed) {
    return pushed.members > 0 && pushed.game->terms().name == terms.name;
  });
  if (found == pushed_.end()) {
    if (pushed_.size() == max_games) {
      return refuse(Failure::LIMIT, "this process already has 64 feeds");
    }
    found = pushed_.insert(found, {std::make_shared<Game>(*venue_, terms)});
    for (const Uuid player : hidden_) {
      found->game->box().hide(player);
    }
  } else if (const Game::Terms& first = found->game->terms(); first != terms) {
    return refuse(Failure::INVALID,
                  fmt::format("another plugin has the feed \"{}\" open, with tick_rate {} and "
                              "clocked {}",
                              first.name, first.tick_rate, first.clocked));
  }
  ++found->members;
  return found->game;
}

void Games::leave(Game& game, Game::Member member) {
  game.leave(member);
  for (Pushed& pushed : pushed_) {
    if (pushed.game.get() == &game && --pushed.members == 0) {
      game.studio().flush();
    }
  }
}

void Games::hide(Uuid player) {
  hidden_.insert(player);
  for (Game* game : all()) {
    game->box().hide(player);
  }
}

void Games::show(Uuid player) {
  if (hidden_.extract(player) && !hidden_.contains(player)) {
    for (Game* game : all()) {
      game->box().show(player);
    }
  }
}

Outcome<Games::Sighting> Games::find(const std::string& player, Game* within) const {
  std::optional<Sighting> best;
  for (Game* game : within ? std::vector{within} : all()) {
    const std::optional<Uuid> uuid = game->studio().player_named(player);
    if (uuid && (!best || last_seen(*game, *uuid) > last_seen(*best->game, best->player))) {
      best = {game, *uuid};
    }
  }
  if (!best) {
    return refuse(Failure::NOT_FOUND,
                  fmt::format("no player called {} has been seen", player.substr(0, 80)));
  }
  return *best;
}

void Games::tick() {
  for (Game* game : all()) {
    game->tick();
  }
  pushed_.remove_if(
      [](const Pushed& pushed) { return pushed.members == 0 && pushed.game->studio().idle(); });
}

void Games::flush() {
  for (Game* game : all()) {
    game->studio().flush();
  }
}

std::vector<Game*> Games::all() const {
  std::vector<Game*> games;
  if (proxy_) {
    games.push_back(proxy_.get());
  }
  for (const Pushed& pushed : pushed_) {
    games.push_back(pushed.game.get());
  }
  return games;
}

}  // namespace afterimage::api
