#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include <afterimage/mark.hpp>

#include "minecraft/inbound/sightline.hpp"

namespace afterimage::minecraft::inbound {

/// Tells an event from its echo. What happens at a place has no one client to speak for it, and
/// each client within earshot is sent it within a moment of the others.
class Echoes {
 public:
  struct Telling {
    Tick tick;  ///< Of the event's mark, which is made for the first client to be told.
    bool is_new = false;
  };

  /// Whether a mark is of those that a server addresses to chosen clients, rather than to all who
  /// see an entity.
  static bool applies_to(const Mark& mark) {
    return mark.kind == marks::chat || mark.kind == marks::sound || mark.kind == marks::explosion ||
           mark.kind == marks::blast || mark.kind == marks::world_event ||
           (mark.kind == marks::breaking && !mark.actor);
  }

  /// A client that is sent the same thing twice has been told of two events.
  Telling tell(Fingerprint mark, std::uint64_t client, Tick open) {
    for (auto [next, end] = events_.equal_range(mark); next != end; ++next) {
      if (auto& told = next->second.told; std::ranges::find(told, client) == told.end()) {
        told.push_back(client);
        return {next->second.tick, false};
      }
    }
    events_.emplace(mark, Event{.tick = open, .told = {client}});
    return {open, true};
  }

  void end_tick(Tick tick) {
    for (auto next = events_.begin(); next != events_.end();) {
      Event& event = next->second;
      event.tick = event.age == 0 ? tick : event.tick;
      next = ++event.age == commits_kept ? events_.erase(next) : std::next(next);
    }
  }

 private:
  static constexpr int commits_kept = 4;

  struct Event {
    Tick tick;
    int age = 0;
    std::vector<std::uint64_t> told;
  };

  std::multimap<Fingerprint, Event> events_;
};

}  // namespace afterimage::minecraft::inbound
