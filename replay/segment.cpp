#include "segment.hpp"

#include <algorithm>
#include <utility>

namespace afterimage {

Value<ActorIndex> to_value(const StoredValue& value, std::span<const std::string> names) {
  return std::visit(
      [names]<class Held>(Held held) -> Value<ActorIndex> {
        if constexpr (std::same_as<Held, NameId>) {
          return std::string_view{names[static_cast<std::size_t>(held)]};
        } else {
          return held;
        }
      },
      value);
}

const Run* Segment::run_at(ActorIndex actor, Tick tick) const {
  const auto run = std::ranges::lower_bound(runs, std::pair{actor, tick}, {}, [](const Run& r) {
    return std::pair{r.actor, r.range.last()};
  });
  return run != runs.end() && run->actor == actor && run->range.contains(tick) ? &*run : nullptr;
}

Sample Segment::sample(const Run& run, Tick tick, BlockPos anchor) const {
  const Frame& frame = frames[run.offset + static_cast<std::size_t>(tick - run.range.first)];
  return to_sample(frame, anchor, run.look_steps);
}

std::span<const RecordedMark> Segment::marks_in(Tick first, Tick last) const {
  const auto begin = std::ranges::lower_bound(marks, first, {}, &RecordedMark::tick);
  return {begin, std::ranges::upper_bound(begin, marks.end(), last, {}, &RecordedMark::tick)};
}

std::size_t Segment::memory() const {
  std::size_t bytes = sizeof(Segment) + std::span{runs}.size_bytes() +
                      std::span{frames}.size_bytes() + std::span{tracks}.size_bytes() +
                      records.memory();
  for (const RecordedMark& mark : marks) {
    bytes += sizeof mark + mark.text.size() + std::span{mark.numbers}.size_bytes();
  }
  return bytes;
}

}  // namespace afterimage
