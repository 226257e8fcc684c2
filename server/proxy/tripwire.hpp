#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <string_view>

#include <afterimage/black_box.hpp>

#include "settings.hpp"
#include "studio.hpp"
#include "vitals.hpp"

namespace afterimage::proxy {

/// Saves a capture when one of the settings' triggers fires, unless they are firing too often.
class Tripwire {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// All three must outlive it.
  Tripwire(const Triggers& triggers, Studio& studio, Vitals& vitals)
      : triggers_{&triggers}, studio_{&studio}, vitals_{&vitals} {}

  void fought(const Uuid& attacker, const Uuid& victim, Time now);
  void died(const Uuid& player, Time now);
  void left(const Uuid& player, Time now);
  void commanded(const Actor& player, std::string_view line, Time now);

 private:
  struct Firing {
    std::string_view kind;
    Uuid by;
    Time at;
  };

  bool allow(const Firing& firing);
  void fire(const Firing& firing, const Uuid& subject, CaptureOptions options);

  const Triggers* triggers_;
  Studio* studio_;
  Vitals* vitals_;
  std::map<Uuid, Time> last_blows_;
  std::deque<Firing> last_minute_;
};

}  // namespace afterimage::proxy
