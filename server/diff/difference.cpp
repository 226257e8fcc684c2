#include "diff/difference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "diff/pairing.hpp"
#include "diff/witness.hpp"
#include "limits.hpp"

namespace afterimage::diff {
namespace {

using Found = std::optional<Difference>;

/// Notes the first field of one subject that differs.
class Tally {
 public:
  template <class T>
  void compare(std::string_view field, const T& first, const T& second) {
    if (!found && first != second) {
      found = {.field = std::string{field},
               .in_first = fmt::to_string(first),
               .in_second = fmt::to_string(second)};
    }
  }

  void compare_angles(std::string_view field, float first, float second, double slack) {
    if (std::abs(std::remainder(first - second, 360.0)) > slack) {
      compare(field, first, second);
    }
  }

  Found found;
};

std::string_view name_of(Pose pose) {
  constexpr auto names = std::to_array<std::string_view>(
      {"standing", "sneaking", "crawling", "sleeping", "gliding", "riptide", "dying"});
  return names[static_cast<std::size_t>(pose)];
}

Found compare_descriptions(const Actor& a, const Actor& b) {
  const auto named = [](std::string_view name) { return name.empty() ? "nothing" : name; };
  Tally tally;
  tally.compare("kind", a.kind, b.kind);
  tally.compare("item", named(a.item), named(b.item));
  tally.compare("block", named(a.block), named(b.block));
  tally.compare("baby", a.baby, b.baby);
  return tally.found;
}

Found compare_samples(const Sample& a, const Sample& b, double slack) {
  Tally tally;
  tally.compare("x", a.position.x, b.position.x);
  tally.compare("y", a.position.y, b.position.y);
  tally.compare("z", a.position.z, b.position.z);
  tally.compare_angles("yaw", a.yaw, b.yaw, slack);
  tally.compare_angles("pitch", a.pitch, b.pitch, slack);
  tally.compare_angles("head_yaw", a.head_yaw.value_or(a.yaw), b.head_yaw.value_or(b.yaw), slack);
  tally.compare("pose", name_of(a.pose), name_of(b.pose));
  tally.compare("sprinting", a.flags.sprinting, b.flags.sprinting);
  tally.compare("on_ground", a.flags.on_ground, b.flags.on_ground);
  tally.compare("burning", a.flags.burning, b.flags.burning);
  tally.compare("invisible", a.flags.invisible, b.flags.invisible);
  tally.compare("glowing", a.flags.glowing, b.flags.glowing);
  tally.compare("hand_raised", a.flags.hand_raised, b.flags.hand_raised);
  tally.compare("off_hand", a.flags.off_hand, b.flags.off_hand);
  tally.compare("health", a.health, b.health);
  return tally.found;
}

Found compare_facts(const Facts& first, const Facts& second) {
  const auto [a, b] = std::ranges::mismatch(first, second);
  if (a == first.end() && b == second.end()) {
    return std::nullopt;
  }
  const auto& key = (b == second.end() || (a != first.end() && a->first < b->first) ? a : b)->first;
  const auto in = [&](const Facts& facts) {
    return facts.contains(key) ? facts.at(key) : "nothing";
  };
  return Difference{{}, key.first, key.second, in(first), in(second)};
}

/// The tick of each channel's first record, where that is a keyframe. It stands for all before it.
Result<ChannelStarts> first_keyframes(const Replay& replay) {
  ChannelStarts starts;
  std::set<NameId> seen;
  for (Tick tick = replay.first_tick();
       seen.size() < replay.channels().size() && tick <= replay.last_tick();) {
    const Result<SegmentPtr> segment = Reel::of(replay).segment_at(tick);
    if (!segment) {
      return fail(segment.error());
    }
    for (const auto& record : (*segment)->records) {
      if (seen.insert(record.channel).second && starts_keyframe(record.role)) {
        starts.emplace(Reel::of(replay).name(record.channel), record.tick);
      }
    }
    tick = (*segment)->range.last() + 1;
  }
  return starts;
}

/// Where both begin with a keyframe, that is the earlier; or for the overlap, the later.
Result<ChannelStarts> channel_starts(const Replay& first, const Replay& second, Extent extent) {
  ChannelStarts starts;
  for (const Replay* replay : {&first, &second}) {
    Result<ChannelStarts> own = first_keyframes(*replay);
    if (!own) {
      return own;
    }
    for (const auto& [channel, tick] : *own) {
      Tick& start = starts.try_emplace(channel, tick).first->second;
      start = extent == Extent::whole ? std::min(start, tick) : std::max(start, tick);
    }
    for (const auto& [channel, events] : replay->channels()) {
      if (extent == Extent::overlap &&
          first.channels().contains(channel) != second.channels().contains(channel)) {
        starts[channel] = Tick{max_tick};
      }
    }
  }
  return starts;
}

/// Walks two recordings side by side.
class Comparison {
 public:
  Comparison(const Replay& first, const Replay& second, Extent extent, ChannelStarts starts)
      : pairs_{pairs_within(first, second, extent)},
        first_{first, labels_in(first, 0)},
        second_{second, labels_in(second, 1)},
        starts_{std::move(starts)} {}

  Result<Found> at(Tick tick) {
    return first_.turn_to(tick).and_then([&] { return second_.turn_to(tick); }).map([&] {
      Found found = compare_bodies();
      if (!found && (first_.tracks_changed() || second_.tracks_changed())) {
        found = compare_facts(first_.tracks(), second_.tracks());
      }
      found = found ? found : compare_facts(first_.happenings(), second_.happenings());
      return found ? found : compare_facts(first_.records(starts_), second_.records(starts_));
    });
  }

 private:
  static std::vector<Pair> pairs_within(const Replay& first, const Replay& second, Extent extent) {
    std::vector<Pair> pairs = pair_actors(first, second);
    std::erase_if(pairs, [=](const Pair& pair) {
      return extent == Extent::overlap && (!pair.in[0] || !pair.in[1]);
    });
    return pairs;
  }

  std::vector<std::string> labels_in(const Replay& replay, std::size_t side) const {
    std::vector<std::string> labels(replay.actors().size());
    for (const Pair& pair : pairs_) {
      if (const std::optional<ActorIndex> index = pair.in[side]) {
        labels[static_cast<std::size_t>(*index)] = pair.label;
      }
    }
    return labels;
  }

  Found compare_body(const Pair& pair) const {
    const auto [one, other] = pair.in;
    const Sample* a = first_.body(one);
    const Sample* b = second_.body(other);
    Tally tally;
    tally.compare<std::string_view>("presence", a ? "there" : "not there",
                                    b ? "there" : "not there");
    if (a == nullptr || b == nullptr) {
      return tally.found;
    }
    if (Found found =
            compare_descriptions(first_.replay().actor(*one), second_.replay().actor(*other));
        found || *a == *b) {
      return found;
    }
    // One angle, rounded to two sizes of step, is not a difference.
    const auto [fine, coarse] = std::minmax({first_.look_step(*one), second_.look_step(*other)});
    return compare_samples(*a, *b, fine == coarse ? 0 : (fine + coarse) / 2 + 1e-4);
  }

  Found compare_bodies() const {
    for (const Pair& pair : pairs_) {
      if (Found found = compare_body(pair)) {
        found->subject = pair.label;
        return found;
      }
    }
    return std::nullopt;
  }

  std::vector<Pair> pairs_;
  Witness first_;
  Witness second_;
  ChannelStarts starts_;
};

template <class T>
Found compare_recordings(Tick tick, std::string_view field, T first, T second) {
  if (first == second) {
    return std::nullopt;
  }
  return Difference{tick, "the recording", std::string{field}, fmt::to_string(first),
                    fmt::to_string(second)};
}

}  // namespace

Result<Found> first_difference(const Replay& first, const Replay& second, Extent extent,
                               const Progress& progress) {
  const auto [earliest, from] = std::minmax({first.first_tick(), second.first_tick()});
  const Tick to = std::min(first.last_tick(), second.last_tick());
  if (Found found =
          compare_recordings(earliest, "its tick rate", first.tick_rate(), second.tick_rate())) {
    return found;
  }
  if (extent == Extent::whole && earliest != from) {
    return compare_recordings(earliest, "its first tick", first.first_tick().count,
                              second.first_tick().count);
  }
  if (from > to) {
    return fail(Errc::invalid, "the two recordings have no tick in common");
  }

  Result<ChannelStarts> starts = channel_starts(first, second, extent);
  if (!starts) {
    return fail(starts.error());
  }
  Comparison comparison{first, second, extent, *std::move(starts)};
  for (Tick tick = from; tick <= to; ++tick) {
    if (Result<Found> found = comparison.at(tick); !found || *found) {
      return std::move(found).map([tick](Found&& difference) {
        difference->tick = tick;
        return std::move(difference);
      });
    }
    if (progress) {
      progress(static_cast<double>(tick - from + 1) / static_cast<double>(to - from + 1));
    }
  }
  return extent == Extent::overlap
             ? std::nullopt
             : compare_recordings(to + 1, "its last tick", first.last_tick().count,
                                  second.last_tick().count);
}

}  // namespace afterimage::diff
