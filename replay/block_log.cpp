#include "block_log.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "columns.hpp"
#include "limits.hpp"

namespace afterimage {
namespace {

enum class LogColumn { ticks, places, became, was, count };

constexpr std::int64_t max_offset = 2 * max_coordinate;

std::int64_t read_offset(ByteReader& in, std::int64_t previous) {
  const std::int64_t offset = previous + read_within(in, 2 * max_offset);
  return in.require(std::abs(offset) <= max_offset) ? offset : 0;
}

}  // namespace

Bytes encode(std::span<const LoggedChange> changes) {
  ColumnWriter<LogColumn> out;
  out[LogColumn::ticks].varint(changes.size());
  LoggedChange previous;
  for (const LoggedChange& change : changes) {
    out[LogColumn::ticks].zigzag(change.tick - previous.tick);
    const BlockPos step = change.at - previous.at;
    for (const std::int64_t coordinate : {step.x, step.y, step.z}) {
      out[LogColumn::places].zigzag(coordinate);
    }
    out[LogColumn::became].varint(static_cast<std::uint64_t>(change.became));
    out[LogColumn::was].varint(static_cast<std::uint64_t>(change.was));
    previous = change;
  }
  return out.join();
}

Result<> decode_changes(ByteView bytes, std::size_t name_count,
                        std::vector<LoggedChange>& changes) {
  ColumnReader<LogColumn> in{bytes};
  ByteReader& ticks = in[LogColumn::ticks];
  ByteReader& places = in[LogColumn::places];
  LoggedChange change;
  for (std::size_t n = ticks.at_most(max_block_changes - changes.size()); n > 0 && in.ok(); --n) {
    change = {.tick = change.tick + read_within(ticks, 2 * max_tick),
              .at = {read_offset(places, change.at.x), read_offset(places, change.at.y),
                     read_offset(places, change.at.z)},
              .became = read_id<NameId>(in[LogColumn::became], name_count),
              .was = read_id<NameId>(in[LogColumn::was], name_count)};
    ticks.require(in_range(change.tick) && (changes.empty() || changes.back().tick <= change.tick));
    changes.push_back(change);
  }
  if (!in.done()) {
    return fail(Errc::corrupt, "the block changes are malformed");
  }
  return {};
}

BlockLog::BlockLog(std::vector<LoggedChange> changes, std::span<const Scene> scenes)
    : changes_{std::move(changes)}, by_place_(changes_.size()), links_(changes_.size()) {
  std::iota(by_place_.begin(), by_place_.end(), 0);
  const auto place = [&](std::size_t change) { return changes_[change].at; };

  for (const Scene& scene : scenes) {
    const std::size_t begin = cursor_after(scene.first - 1);
    const std::size_t end = cursor_after(scene.last);
    std::ranges::stable_sort(std::span{by_place_}.subspan(begin, end - begin), {}, place);

    std::size_t place_end = end;
    for (std::size_t rank = end; rank-- > begin;) {
      if (place(by_place_[rank]) != place(by_place_[place_end - 1])) {
        place_end = rank + 1;
      }
      links_[by_place_[rank]] = {static_cast<std::uint32_t>(rank),
                                 static_cast<std::uint32_t>(place_end)};
    }
  }
}

std::size_t BlockLog::cursor_after(Tick tick) const {
  const auto later = std::ranges::upper_bound(changes_, tick, {}, &LoggedChange::tick);
  return static_cast<std::size_t>(later - changes_.begin());
}

NameId BlockLog::block_at(std::size_t change, std::size_t cursor) const {
  const auto [rank, end] = links_[change];
  const auto here = std::span{by_place_}.subspan(rank, end - rank);
  const auto to_come = std::ranges::lower_bound(here, cursor);
  return to_come == here.begin() ? changes_[change].was : changes_[*std::prev(to_come)].became;
}

}  // namespace afterimage
