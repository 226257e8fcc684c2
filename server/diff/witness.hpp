#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/replay.hpp>

#include "picture.hpp"

namespace afterimage::diff {

/// What is so of each subject and field, in words that are the same only if the facts are.
using Facts = std::map<std::pair<std::string, std::string>, std::string>;

/// The tick up to which each channel is passed over, if it is at all.
using ChannelStarts = std::map<std::string, Tick, std::less<>>;

/// Says what one recording holds at a tick, in terms that another's can be compared with.
class Witness {
 public:
  /// `labels` is by actor, and empty for one that is to be passed over. `replay` must outlive it.
  Witness(const Replay& replay, std::vector<std::string> labels)
      : replay_{&replay}, labels_{std::move(labels)} {}

  /// Ticks come one after another.
  Result<> turn_to(Tick tick);

  const Replay& replay() const { return *replay_; }
  /// Null if the actor is not there.
  const Sample* body(std::optional<ActorIndex> actor) const;
  /// The degrees between two angles that it could have stored for an actor who is there.
  double look_step(ActorIndex actor) const;

  bool tracks_changed() const { return now_.tracks != before_.tracks; }
  Facts tracks() const;
  /// The marks and block changes of this tick.
  Facts happenings() const;
  Facts records(const ChannelStarts& starts) const;

 private:
  /// Absent if it is passed over.
  std::optional<std::string> label(std::optional<ActorIndex> actor) const;
  std::string in_words(const StoredValue& value) const;
  std::string in_words(const RecordedMark& mark) const;

  const Replay* replay_;
  std::vector<std::string> labels_;
  Picture now_;
  Picture before_;
};

}  // namespace afterimage::diff
