#include "draft.hpp"

#include <algorithm>
#include <utility>

namespace afterimage {

void Draft::add(Tick tick, const Moment& moment) {
  if (empty()) {
    segment_.range.first = tick;
    for (const auto& [key, value] : moment.tracks) {
      segment_.tracks.push_back({key, tick, value});
    }
  } else {
    for (const TrackKey& key : moment.changed_tracks) {
      const auto track = moment.tracks.find(key);
      segment_.tracks.push_back(
          {key, tick, track == moment.tracks.end() ? StoredValue{} : track->second});
    }
    weight_ += moment.changed_tracks.size();
  }
  ++segment_.range.ticks;

  add_bodies(tick, moment);
  weight_ += std::max<std::size_t>(moment.bodies.size(), 1);

  for (const RecordedMark& mark : moment.marks) {
    segment_.marks.push_back(mark);
    segment_.marks.back().tick = tick;
    weight_ += 1 + mark.text.size() / 32;
    mark_bytes_ += 48 + mark.text.size() + 9 * mark.numbers.size();
  }
  for (const auto& record : moment.records) {
    segment_.records.add({record.channel, record.role, record.type, tick},
                         moment.records.bytes(record));
    weight_ += 1 + record.size / 32;
  }
}

void Draft::add_bodies(Tick tick, const Moment& moment) {
  auto strand = strands_.begin();
  for (const auto& [actor, body] : moment.bodies) {
    if (strand == strands_.end() || strand->first != actor) {
      strand = strands_.try_emplace(actor).first;
    }
    auto& [runs, frames] = strand++->second;
    if (runs.empty() || runs.back().range.last() + 1 != tick ||
        runs.back().look_steps != body.look_steps) {
      runs.push_back({actor, {tick, 0}, body.look_steps, frames.size()});
    }
    ++runs.back().range.ticks;
    frames.push_back(body.frame);
  }
  frames_ += moment.bodies.size();
}

std::size_t Draft::most_bytes() const {
  return 128 + 64 * frames_ + 24 * segment_.tracks.size() + mark_bytes_ + segment_.records.memory();
}

Segment Draft::take() {
  Segment segment = std::exchange(segment_, {});
  std::ranges::stable_sort(segment.tracks, {}, &TrackChange::key);

  segment.frames.reserve(frames_);
  for (const auto& [actor, strand] : std::exchange(strands_, {})) {
    for (Run run : strand.runs) {
      run.offset += segment.frames.size();
      segment.runs.push_back(run);
    }
    segment.frames.insert(segment.frames.end(), strand.frames.begin(), strand.frames.end());
  }

  frames_ = weight_ = mark_bytes_ = 0;
  return segment;
}

}  // namespace afterimage
