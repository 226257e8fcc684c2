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
  static constexpr std::int64_t ticks = 4;

  /// Whether a mark is of those that a server addresses to chosen clients, rather than to all who
  /// see an entity.
  static bool applies_to(const Mark& mark) {
    return mark.kind == marks::chat || mark.kind == marks::sound || mark.kind == marks::explosion ||
           mark.kind == marks::blast || mark.kind == marks::world_event ||
           (mark.kind == marks::breaking && !mark.actor);
  }

  /// A client that is sent the same thing twice has been told of two events.
  bool is_new(Fingerprint mark, std::uint64_t client) {
    for (auto [next, end] = events_.equal_range(mark); next != end; ++next) {
      if (auto& told = next->second.told; std::ranges::find(told, client) == told.end()) {
        told.push_back(client);
        return false;
      }
    }
    events_.emplace(mark, Event{.told = {client}});
    return true;
  }

  void end_tick() {
    for (auto next = events_.begin(); next != events_.end();) {
      next = ++next->second.age == ticks ? events_.erase(next) : std::next(next);
    }
  }

 private:
  struct Event {
    std::int64_t age = 0;
    std::vector<std::uint64_t> told;
  };

  std::multimap<Fingerprint, Event> events_;
};

}  // namespace afterimage::minecraft::inbound
