#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>

#include "api/game.hpp"
#include "api/refusal.hpp"

namespace afterimage::api {

/// The actors and the ground that plugins have pushed into a feed, which it holds to its limits.
class Mirror {
 public:
  explicit Mirror(Studio& studio) : studio_{&studio} {}

  Outcome<> write(const plugin::Section& section, WorldId world);
  Outcome<> write(const plugin::BlockChange& change, WorldId world);
  /// All but its tracks, which may name an actor that has yet to be written.
  Outcome<> write(const plugin::Body& body, WorldId world, Game::Member from);

  /// The feed has let go of the ground that was replaced or unloaded.
  void open_next_tick() { former_ground_size_ = 0; }
  /// Removes the actors that this member was the last to describe.
  void forget(Game::Member member);
  /// When a player was removed, if that was lately.
  std::optional<net::Clock::time_point> departure_of(Uuid player) const;

 private:
  struct Resident {
    ActorId id;
    WorldId world;
    Game::Member owner;
    bool is_player = false;
  };

  Outcome<> describe(const Actor& actor, WorldId world, Game::Member from);
  Outcome<> move(Uuid uuid, const Sample& sample, WorldId world);
  void remove(Uuid uuid);

  Studio* studio_;
  std::map<Uuid, Resident> residents_;
  std::map<Uuid, net::Clock::time_point> departures_;
  std::map<std::pair<WorldId, SectionPos>, std::size_t> section_sizes_;
  std::size_t ground_size_ = 0;
  std::size_t former_ground_size_ = 0;
  std::unordered_set<std::string> block_names_;  // A feed never forgets one.
};

}  // namespace afterimage::api
