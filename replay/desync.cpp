#include <algorithm>
#include <string>
#include <vector>

#include <afterimage/desync.hpp>

#include "reel.hpp"
#include "splice.hpp"

namespace afterimage {
namespace {

/// Takes a simulation through a recording, a tick at a time.
class Rehearsal {
 public:
  Rehearsal(std::optional<NameId> id, std::string_view channel, const Simulation& simulation)
      : id_{id}, channel_{channel}, simulation_{&simulation}, in_step_{!simulation.restore} {}

  bool has_compared() const { return has_compared_; }

  Result<std::optional<Desync>> run(const Segment& segment, Tick tick) {
    read(segment, tick);
    in_step_ = in_step_ && std::ranges::none_of(segment.marks_in(tick, tick), [](const auto& mark) {
                 return mark.kind == Splice::gap_mark;
               });
    if (resets_ && !simulation_->restore) {
      return fail(Errc::invalid, "that channel has keyframes, so a simulation needs a restore");
    }
    if (resets_) {
      simulation_->restore(keyframe_);
      in_step_ = true;
      agreed_ = tick;
      return std::nullopt;
    }
    if (!in_step_) {
      return std::nullopt;
    }
    simulation_->step(tick, events_);
    return checksum_ ? compare(tick) : std::nullopt;
  }

 private:
  void read(const Segment& segment, Tick tick) {
    events_.clear();
    keyframe_.clear();
    checksum_.reset();
    resets_ = false;
    for (const auto& record : segment.records.in(tick, tick)) {
      if (record.channel != id_) {
        continue;
      }
      resets_ = resets_ || record.role == RecordRole::reset;
      if (record.role == RecordRole::checksum) {
        checksum_ = ByteReader{segment.records.bytes(record)}.fixed<std::uint64_t>();
      } else if (record.role == RecordRole::event) {
        events_.push_back(segment.records.view(record, channel_));
      } else if (record.role == RecordRole::state) {
        keyframe_.push_back(segment.records.view(record, channel_));
      }
    }
  }

  std::optional<Desync> compare(Tick tick) {
    has_compared_ = true;
    if (const std::uint64_t simulated = simulation_->checksum(); simulated != checksum_) {
      return Desync{tick, agreed_, *checksum_, simulated};
    }
    agreed_ = tick;
    return std::nullopt;
  }

  std::optional<NameId> id_;
  std::string_view channel_;
  const Simulation* simulation_;
  bool in_step_;  // It has had all that the game had.
  bool has_compared_ = false;
  std::optional<Tick> agreed_;

  // Of the tick at hand.
  std::vector<ChannelRecord> events_;
  std::vector<ChannelRecord> keyframe_;
  std::optional<std::uint64_t> checksum_;
  bool resets_ = false;
};

}  // namespace

Result<std::optional<Desync>> find_desync(const Replay& replay, std::string_view channel,
                                          const Simulation& simulation) {
  const std::string quoted = '"' + std::string{channel} + '"';
  if (!simulation.step || !simulation.checksum) {
    return fail(Errc::invalid, "a simulation needs a step and a checksum");
  }
  if (!replay.channels().contains(std::string{channel})) {
    return fail(Errc::invalid, "the recording has no channel " + quoted);
  }

  Rehearsal rehearsal{Reel::of(replay).find(channel), channel, simulation};
  for (const TickRange range : Reel::of(replay).contents().segments) {
    const Result<SegmentPtr> segment = Reel::of(replay).segment_at(range.first);
    if (!segment) {
      return fail(segment.error());
    }
    for (Tick tick = range.first; tick <= range.last(); ++tick) {
      if (auto found = rehearsal.run(**segment, tick); !found || *found) {
        return found;
      }
    }
  }
  if (!rehearsal.has_compared()) {
    return fail(Errc::invalid, "nothing was compared: the channel " + quoted + " has no checksum" +
                                   (simulation.restore ? " after a keyframe" : ""));
  }
  return std::nullopt;
}

}  // namespace afterimage
