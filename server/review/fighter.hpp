#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "geometry.hpp"

namespace afterimage::review {

/// A time in a replay's ticks, with the fraction.
inline double ticks_in(double milliseconds, const Replay& replay) {
  return milliseconds * replay.tick_rate() / 1000;
}

/// What a recording has of one party to a hit, around its tick and within its scene.
class Fighter {
 public:
  /// In milliseconds.
  struct Ping {
    std::optional<double> measured;
    double least = 0;  ///< What it may have been just then.
    double most = 0;
    bool unsteady = false;
  };

  /// Absent if they were not there at `hit`, or the tick before. Their path is read for their own
  /// ping, `others_ping` and two seconds, each way. `replay` must outlive it.
  static Result<std::optional<Fighter>> read(const Replay& replay, ActorIndex index, Tick hit,
                                             double others_ping = 0);

  const Actor& actor() const { return replay_->actor(index_); }
  const Ping& ping() const { return ping_; }

  /// Their tracks at the hit.
  const std::map<std::string_view, Value<ActorIndex>>& tracks() const { return tracks_; }
  template <class T>
  std::optional<T> track(std::string_view name) const {
    const auto found = tracks_.find(name);
    const T* value = found == tracks_.end() ? nullptr : std::get_if<T>(&found->second);
    return value ? std::optional{*value} : std::nullopt;
  }

  bool is_there(Tick tick) const { return path_.contains(tick); }
  /// Where they were last seen, or else first.
  const Sample& at(Tick tick) const;
  /// Where playback and rewinding have them on the way, at most `stride` apart and without the two
  /// ends. There are none across a teleport.
  std::vector<Vec3> places_between(Tick first, Tick last, double stride) const;
  /// How far they may really have been from `at(tick)`.
  double doubt(Tick tick) const;

  /// Both are relative to their feet.
  Box hitbox(Pose pose) const;
  Vec3 eye(Pose pose) const;

 private:
  Fighter(const Replay& replay, ActorIndex index) : replay_{&replay}, index_{index} {}

  Result<> read_ping(Tick hit);
  Result<> read_path(Tick hit, double others_ping);
  Result<> read_tracks(Tick tick);
  double scale() const;

  const Replay* replay_;
  ActorIndex index_;
  Ping ping_;
  std::map<Tick, Sample> path_;
  std::set<Tick> teleports_;
  std::map<std::string_view, Value<ActorIndex>> tracks_;
};

}  // namespace afterimage::review
