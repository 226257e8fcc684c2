#include "tuner.hpp"

#include <algorithm>
#include <ranges>

namespace afterimage {

Result<> Tuner::cue(const Reel& reel, const Sink& sink, Tick tick, bool follows_on) {
  cued_ = tick;
  if (follows_on && played_ && *played_ <= tick) {
    return {};
  }
  played_.reset();
  channels_.clear();
  for (const auto& [channel, events] : reel.contents().census.channels) {
    if (const std::optional<NameId> id = sink.wants(channel) ? reel.find(channel) : std::nullopt) {
      channels_[*id] = {.tick = reel.contents().scenes.front().first};
    }
  }
  return find_keyframes(reel);
}

Result<> Tuner::find_keyframes(const Reel& reel) {
  std::size_t sought = channels_.size();
  for (Tick tick = cued_; sought > 0 && tick >= reel.contents().scenes.front().first;) {
    const Result<SegmentPtr> segment = reel.segment_at(tick);
    if (!segment) {
      return fail(segment.error());
    }
    const Tick first = (*segment)->range.first;
    for (const auto& record : std::views::reverse((*segment)->records.in(first, tick))) {
      const auto start =
          starts_keyframe(record.role) ? channels_.find(record.channel) : channels_.end();
      if (start != channels_.end() && !start->second.at_keyframe) {
        start->second = {.tick = record.tick, .at_keyframe = true};
        --sought;
      }
    }
    tick = first - 1;
  }
  return {};
}

Result<> Tuner::play(const Reel& reel, Sink& sink) {
  Tick from = played_.value_or(cued_) + 1;
  for (auto& [channel, start] : channels_) {
    if (!start.reached) {
      from = std::min(from, start.tick);
      start.reached = !start.at_keyframe;
      if (start.reached) {
        sink.reset(reel.name(channel));
      }
    }
  }
  const auto play_segment = [&](const SegmentPtr& segment) { play(reel, *segment, from, sink); };
  const Result<> read =
      channels_.empty() ? Result<>{} : reel.for_each_segment(from, cued_, play_segment);
  played_ = read ? std::optional{cued_} : std::nullopt;
  return read;
}

void Tuner::play(const Reel& reel, const Segment& segment, Tick from, Sink& sink) {
  bool restoring = false;  // The keyframe that was last started is one to play.
  for (const auto& record : segment.records.in(from, cued_)) {
    const auto wanted = channels_.find(record.channel);
    if (wanted == channels_.end()) {
      continue;
    }
    Start& start = wanted->second;
    if (starts_keyframe(record.role)) {
      restoring = start.reached ? record.role == RecordRole::reset : record.tick == start.tick;
      if (restoring) {
        start.reached = true;
        sink.reset(reel.name(record.channel));
      }
    } else if (record.role == RecordRole::state ? restoring
                                                : start.reached && is_event(record.role)) {
      sink.record(segment.records.view(record, reel.name(record.channel)));
    }
  }
}

}  // namespace afterimage
