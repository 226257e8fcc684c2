#pragma once

#include <list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "api/game.hpp"
#include "api/refusal.hpp"

namespace afterimage::api {

/// Every game of this process, and whom its plugins hide in all of them.
class Games {
 public:
  struct Sighting {
    Game* game;
    Uuid player;
  };

  explicit Games(Venue& venue);

  /// Null in a theatre.
  std::shared_ptr<Game> proxy() const { return proxy_; }
  /// The game lasts until each `join` has had its `leave`, and then until its captures are saved.
  Outcome<std::shared_ptr<Game>> join(const Game::Terms& terms);
  void leave(Game& game, Game::Member member);

  /// They are hidden until each `hide` has had its `show`.
  void hide(Uuid player);
  void show(Uuid player);

  /// Where a player is, or else was last. `within` is null to look in every game.
  Outcome<Sighting> find(const std::string& player, Game* within) const;

  /// Every 50 ms.
  void tick();
  /// Cuts the waiting captures short.
  void flush();
  /// Whether every pushed game is over.
  bool empty() const { return pushed_.empty(); }

 private:
  struct Pushed {
    std::shared_ptr<Game> game;
    int members = 0;
  };

  std::vector<Game*> all() const;

  Venue* venue_;
  std::shared_ptr<Game> proxy_;
  std::list<Pushed> pushed_;
  std::multiset<Uuid> hidden_;
};

}  // namespace afterimage::api
