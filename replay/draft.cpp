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

  for (const auto& [actor, body] : moment.bodies) {
    entries_.push_back({actor, tick, body});
  }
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

std::size_t Draft::most_bytes() const {
  return 128 + 64 * entries_.size() + 24 * segment_.tracks.size() + mark_bytes_ +
         segment_.records.memory();
}

Segment Draft::take() {
  Segment segment = std::exchange(segment_, {});
  std::ranges::stable_sort(segment.tracks, {}, &TrackChange::key);
  std::ranges::stable_sort(entries_, {}, &Entry::actor);

  segment.frames.reserve(entries_.size());
  for (const auto& [actor, tick, body] : entries_) {
    const Run* last = segment.runs.empty() ? nullptr : &segment.runs.back();
    if (!last || last->actor != actor || last->range.last() + 1 != tick ||
        last->look_steps != body.look_steps) {
      segment.runs.push_back({actor, {tick, 0}, body.look_steps, segment.frames.size()});
    }
    ++segment.runs.back().range.ticks;
    segment.frames.push_back(body.frame);
  }

  entries_.clear();
  weight_ = mark_bytes_ = 0;
  return segment;
}

}  // namespace afterimage
