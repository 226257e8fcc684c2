#include "block_log.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "columns.hpp"
#include "limits.hpp"

namespace afterimage {
namespace {

enum class LogColumn { ticks, places, became, was, count };

constexpr std::int64_t max_offset = 2 * max_coordinate;

inline std::int64_t read_offset(ByteReader& in, std::int64_t previous) {
  const std::int64_t offset = previous + read_within(in, 2 * max_offset);
  return in.require(std::abs(offset) <= max_offset) ? offset : 0;
}

/// A change's number, and its place from that of the first change. Near places have small numbers.
struct Placed {
  std::array<std::uint32_t, 3> place;
  std::uint32_t change;
};

std::vector<Placed> places_of(std::span<const LoggedChange> changes) {
  static_assert(2 * max_offset < std::int64_t{1} << 32, "so no two places wrap to one");
  const auto key = [](std::int64_t way) {
    return static_cast<std::uint32_t>(to_zigzag(static_cast<std::int32_t>(way)));
  };
  std::vector<Placed> places(changes.size());
  for (std::uint32_t n = 0; n < changes.size(); ++n) {
    const BlockPos way = changes[n].at - changes.front().at;
    places[n] = {{key(way.x), key(way.y), key(way.z)}, n};
  }
  return places;
}

/// Brings the changes of each place together, and keeps their order. Every first seek waits for
/// this, so it is a radix sort: three passes for an arena, and never more than nine.
void group(std::vector<Placed>& places) {
  constexpr int digit_bits = 11;
  std::vector<Placed> sorted(places.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::uint64_t used_bits = 1;
    for (int shift = 0; used_bits >> shift != 0; shift += digit_bits) {
      std::array<std::uint32_t, 1 << digit_bits> starts{};
      const auto start_of = [&](const Placed& placed) -> std::uint32_t& {
        return starts[(placed.place[axis] >> shift) % starts.size()];
      };
      for (const Placed& placed : places) {
        used_bits |= placed.place[axis];
        ++start_of(placed);
      }
      std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
      for (const Placed& placed : places) {
        sorted[start_of(placed)++] = placed;
      }
      places.swap(sorted);
    }
  }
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
  const std::size_t count = ticks.count();
  if (ticks.require(count <= max_block_changes - changes.size()) && changes.empty()) {
    changes.reserve(count);
  }
  for (std::size_t n = count; n > 0 && ticks.ok(); --n) {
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

BlockLog::BlockLog(std::vector<LoggedChange> changes)
    : changes_{std::move(changes)}, links_(changes_.size()) {
  std::vector<Placed> places = places_of(changes_);
  group(places);
  for (std::size_t rank = 1; rank < places.size(); ++rank) {
    const auto& [here, earlier] = places[rank - 1];
    const auto& [there, later] = places[rank];
    // All ones if the places are the same. A branch would be guessed wrong half the time.
    const std::uint32_t same =
        ((here[0] ^ there[0]) | (here[1] ^ there[1]) | (here[2] ^ there[2])) == 0 ? ~0U : 0;
    links_[earlier].next = later | ~same;
    links_[later].known_from = (earlier + 1) & same;
  }
}

std::size_t BlockLog::cursor_after(Tick tick) const {
  const auto later = std::ranges::upper_bound(changes_, tick, {}, &LoggedChange::tick);
  return static_cast<std::size_t>(later - changes_.begin());
}

}  // namespace afterimage
