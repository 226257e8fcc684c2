#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/model.hpp>

namespace afterimage::minecraft::inbound {

/// The attributes and status effects of one body, as the tracks that they set.
class Traits {
 public:
  /// By name. What is as the game usually has it is left out.
  using Tracks = std::map<std::string, double, std::less<>>;

  /// It takes no notice of an attribute that has no track.
  void set_attribute(std::string_view name, double base, double modified);
  /// `ticks` is negative for an effect that has no end.
  void add_effect(std::string_view name, int level, std::int32_t ticks);
  void remove_effect(std::string_view name);

  /// Ends the effects that have run out. False once there is none left that will.
  bool run_to(Tick tick);
  /// As in the client, no effect outlasts it, and a base value always does.
  void respawn(bool keeps_modifiers);

  const Tracks& tracks() const { return tracks_; }

 private:
  struct Countdown {
    std::int32_t ticks = 0;
    std::optional<Tick> from;  ///< Absent until the tick in which it came has ended.
  };

  Tracks tracks_;
  Tracks unmodified_;
  std::map<std::string, Countdown, std::less<>> countdowns_;  // By track.
};

}  // namespace afterimage::minecraft::inbound
