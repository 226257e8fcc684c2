#include <algorithm>
#include <iterator>

#include <afterimage/replay.hpp>

#include "adapting.hpp"
#include "reel.hpp"

namespace afterimage {

const Header& Replay::header() const {
  return reel_->contents().header;
}

int Replay::tick_rate() const {
  return reel_->contents().tick_rate;
}

Tick Replay::first_tick() const {
  return scenes().front().first;
}

Tick Replay::last_tick() const {
  return scenes().back().last;
}

std::span<const Actor> Replay::actors() const {
  return reel_->contents().actors;
}

std::span<const Scene> Replay::scenes() const {
  return reel_->contents().scenes;
}

const Scene& Replay::scene_at(Tick tick) const {
  return *std::ranges::lower_bound(scenes(), std::min(tick, last_tick()), {}, &Scene::last);
}

const std::map<std::string, std::uint64_t>& Replay::mark_counts() const {
  return reel_->contents().census.marks;
}

const std::map<std::string, std::uint64_t>& Replay::channels() const {
  return reel_->contents().census.channels;
}

const Dropped& Replay::dropped() const {
  return reel_->contents().dropped;
}

Result<std::optional<Sample>> Replay::sample(ActorIndex actor, Tick tick) const {
  std::optional<Sample> found;
  const auto find = [&](const SegmentPtr& segment) {
    if (const Run* run = segment->run_at(actor, tick)) {
      found = segment->sample(*run, tick, scene_at(tick).anchor);
    }
  };
  return reel_->for_each_segment(tick, tick, find).map([&] { return found; });
}

Result<Value<ActorIndex>> Replay::last(std::string_view track, std::optional<ActorIndex> owner,
                                       Tick tick) const {
  tick = std::clamp(tick, first_tick(), last_tick());
  return reel_->segment_at(tick).map([&](const SegmentPtr& segment) {
    Value<ActorIndex> value;
    for (const TrackChange& change : segment->tracks) {
      if (change.key.owner == owner && change.tick <= tick &&
          reel_->name(change.key.name) == track) {
        value = to_value(change.value, reel_->contents().names);
      }
    }
    return value;
  });
}

Result<std::optional<double>> Replay::parameter(Holder<ActorIndex> holder, std::string_view name,
                                                Tick tick) const {
  const auto* team = std::get_if<Team>(&holder);
  const auto* actor = std::get_if<ActorIndex>(&holder);
  return last(team ? track_of(*team, name) : name, actor ? std::optional{*actor} : std::nullopt,
              tick)
      .map([](const Value<ActorIndex>& value) {
        const auto* number = std::get_if<double>(&value);
        return number ? std::optional{*number} : std::nullopt;
      });
}

Result<std::vector<RecordedMark>> Replay::marks(Tick first, Tick last) const {
  std::vector<RecordedMark> found;
  const auto collect = [&](const SegmentPtr& segment) {
    std::ranges::copy(segment->marks_in(first, last), std::back_inserter(found));
  };
  return reel_->for_each_segment(first, last, collect).map([&] { return std::move(found); });
}

Result<SectionPtr> Replay::section(const Scene::Ground& ground) const {
  return reel_->section(ground.section);
}

}  // namespace afterimage
