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

/// A place, from that of the first change. Near places have small numbers.
struct PlaceKey {
  std::uint32_t x, y, z;

  friend bool operator==(PlaceKey, PlaceKey) = default;
};

std::vector<PlaceKey> keys_of(std::span<const LoggedChange> changes) {
  static_assert(2 * max_offset < std::int64_t{1} << 32, "so no two places wrap to one key");
  const auto key = [](std::int64_t way) {
    return static_cast<std::uint32_t>(to_zigzag(static_cast<std::int32_t>(way)));
  };
  std::vector<PlaceKey> keys(changes.size());
  std::ranges::transform(changes, keys.begin(), [&](const LoggedChange& change) {
    const BlockPos way = change.at - changes.front().at;
    return PlaceKey{key(way.x), key(way.y), key(way.z)};
  });
  return keys;
}

/// The keys' numbers, with those of one place together and in order. Every first seek waits for
/// this, so it is a radix sort: three passes for an arena, and never more than nine.
std::vector<std::uint32_t> order_by_place(std::span<const PlaceKey> keys) {
  constexpr int digit_bits = 11;
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::uint32_t> sorted(keys.size());

  for (const auto axis : {&PlaceKey::x, &PlaceKey::y, &PlaceKey::z}) {
    std::uint64_t used_bits = 1;
    for (int shift = 0; used_bits >> shift != 0; shift += digit_bits) {
      std::array<std::uint32_t, 1 << digit_bits> starts{};
      const auto start_of = [&](PlaceKey key) -> std::uint32_t& {
        return starts[(key.*axis >> shift) % starts.size()];
      };
      for (const PlaceKey key : keys) {
        used_bits |= key.*axis;
        ++start_of(key);
      }
      std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
      for (const std::uint32_t number : order) {
        sorted[start_of(keys[number])++] = number;
      }
      order.swap(sorted);
    }
  }
  return order;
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
  const std::vector<PlaceKey> keys = keys_of(changes_);
  const std::vector<std::uint32_t> order = order_by_place(keys);
  for (std::size_t rank = 1; rank < order.size(); ++rank) {
    const std::uint32_t earlier = order[rank - 1];
    const std::uint32_t later = order[rank];
    if (keys[earlier] == keys[later]) {
      links_[earlier].next = later;
      links_[later].known_from = earlier + 1;
    }
  }
}

std::size_t BlockLog::cursor_after(Tick tick) const {
  const auto later = std::ranges::upper_bound(changes_, tick, {}, &LoggedChange::tick);
  return static_cast<std::size_t>(later - changes_.begin());
}

}  // namespace afterimage
