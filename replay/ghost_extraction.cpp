#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include <afterimage/ghost.hpp>

#include "reel.hpp"
#include "splice.hpp"

namespace afterimage {
namespace {

/// Takes out of a recording's segments what belongs to one actor, who becomes actor 0.
class Sieve {
 public:
  Sieve(const Reel& reel, ActorIndex actor) : reel_{&reel}, actor_{actor} {}

  /// Those that its segments have used so far.
  const NameTable& names() const { return names_; }

  /// `whole` must have a tick from `first` to `last`.
  Segment sift(const Segment& whole, Tick first, Tick last) {
    Segment own{.range = overlap(whole.range, first, last)};
    copy_frames(whole, own);
    copy_tracks(whole, own);
    copy_marks(whole, own);
    return own;
  }

 private:
  static TickRange overlap(TickRange range, Tick first, Tick last) {
    const Tick from = std::max(range.first, first);
    return {from, std::min(range.last(), last) - from + 1};
  }

  void copy_frames(const Segment& whole, Segment& own) const {
    for (const Run& run : std::ranges::equal_range(whole.runs, actor_, {}, &Run::actor)) {
      const TickRange kept = overlap(run.range, own.range.first, own.range.last());
      if (kept.ticks > 0) {
        own.runs.push_back({ActorIndex{}, kept, run.look_steps, own.frames.size()});
        const auto frames = std::span{whole.frames}.subspan(run.offset);
        std::copy_n(frames.begin() + (kept.first - run.range.first), kept.ticks,
                    std::back_inserter(own.frames));
      }
    }
  }

  void copy_tracks(const Segment& whole, Segment& own) {
    for (auto change = whole.tracks.begin(); change != whole.tracks.end(); ++change) {
      const auto next = std::next(change);
      const bool outdated =
          next != whole.tracks.end() && next->key == change->key && next->tick <= own.range.first;
      if (change->key.owner == actor_ && change->tick <= own.range.last() && !outdated) {
        own.tracks.push_back({{ActorIndex{}, names_.id_of(reel_->name(change->key.name))},
                              std::max(change->tick, own.range.first),
                              own_value(change->value)});
      }
    }
  }

  StoredValue own_value(const StoredValue& value) {
    if (const auto* name = std::get_if<NameId>(&value)) {
      return names_.id_of(reel_->name(*name));
    }
    return std::holds_alternative<double>(value) ? value : StoredValue{};
  }

  void copy_marks(const Segment& whole, Segment& own) const {
    for (const RecordedMark& mark : whole.marks_in(own.range.first, own.range.last())) {
      if (mark.actor != actor_ || mark.kind == marks::chat) {
        continue;
      }
      RecordedMark& copy = own.marks.emplace_back(mark);
      copy.actor = ActorIndex{};
      copy.target.reset();
      // These name a killer or a moderator.
      if (mark.kind == marks::death || mark.kind == marks::quit) {
        copy.text.clear();
      }
    }
  }

  const Reel* reel_;
  ActorIndex actor_;
  NameTable names_;
};

/// The label and the attributes are left behind, since they often say who else was there.
Header ghost_header(const Replay& replay, const Actor& actor, Tick first) {
  const Header& whole = replay.header();
  const std::chrono::milliseconds late{(first - replay.first_tick()) * 1000 / replay.tick_rate()};
  return {.label = actor.name,
          .started = whole.started ? std::optional{*whole.started + late} : std::nullopt,
          .server = whole.server,
          .kind = "ghost",
          .captured = whole.captured};
}

Contents ghost_contents(const Replay& replay, const Actor& actor, Tick first, Tick last) {
  Contents contents{.header = ghost_header(replay, actor, first),
                    .tick_rate = replay.tick_rate(),
                    .actors = {actor}};
  for (const Scene& scene : replay.scenes()) {
    if (scene.first <= last && first <= scene.last) {
      contents.scenes.push_back(
          {std::max(scene.first, first), std::min(scene.last, last), scene.anchor, scene.world});
    }
  }
  return contents;
}

/// The first and the last tick at which the actor is there.
using Stay = std::optional<std::pair<Tick, Tick>>;

void extend(Stay& stay, const Segment& own) {
  if (!own.runs.empty()) {
    stay = {stay ? stay->first : own.runs.front().range.first, own.runs.back().range.last()};
  }
}

}  // namespace

Result<Replay> extract_ghost(const Replay& replay, ActorIndex actor, std::optional<Tick> first,
                             std::optional<Tick> last) {
  if (static_cast<std::size_t>(actor) >= replay.actors().size()) {
    return fail(Errc::invalid, "this recording has no such actor");
  }
  if (first && last && *last < *first) {
    return fail(Errc::invalid, "a ghost's last tick cannot come before its first");
  }

  Sieve sieve{Reel::of(replay), actor};
  const auto sift = [&](Tick from, Tick to, auto take) {
    return Reel::of(replay).for_each_segment(
        from, to, [&](const SegmentPtr& whole) { take(sieve.sift(*whole, from, to)); });
  };

  // A splice needs its scenes and its names before its first segment, so it is read twice.
  Stay stay;
  return sift(first.value_or(replay.first_tick()), last.value_or(replay.last_tick()),
              [&](const Segment& own) { extend(stay, own); })
      .and_then([&]() -> Result<Replay> {
        if (!stay) {
          return fail(Errc::invalid, "that actor is not there at any of those ticks");
        }
        Contents contents = ghost_contents(replay, replay.actor(actor), stay->first, stay->second);
        contents.names.assign(sieve.names().all().begin(), sieve.names().all().end());
        Splice splice{std::move(contents)};
        return sift(stay->first, stay->second, [&](const Segment& own) { splice.add(own); })
            .map([&] { return std::move(splice).finish({}, {}); });
      });
}

}  // namespace afterimage
