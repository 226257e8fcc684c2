#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/sink.hpp>

#include "bytes.hpp"

namespace afterimage {

/// What a record of a channel is for. The numbers are part of the file format.
enum class RecordRole : std::uint8_t {
  event,
  cancelled,
  checksum,  ///< Eight bytes.
  keyframe,  ///< Starts one that says nothing new, so that only a seek needs it.
  reset,     ///< Starts one that unbroken play needs too.
  state,     ///< Part of the keyframe that was last started, in the same tick.
};

constexpr bool starts_keyframe(RecordRole role) {
  return role == RecordRole::keyframe || role == RecordRole::reset;
}

constexpr bool is_event(RecordRole role) {
  return role == RecordRole::event || role == RecordRole::cancelled;
}

/// A channel, as a feed and its black box know it. A recording knows it by a `NameId`.
struct ChannelName {
  std::string_view name;
  bool keyed = false;  ///< Its records mean nothing without the keyframe before them.
};

/// All of a record but its bytes.
template <class Name>
struct RecordLabel {
  Name channel{};
  RecordRole role{};
  std::uint32_t type = 0;
  Tick tick;

  friend bool operator==(const RecordLabel&, const RecordLabel&) = default;
};

/// Records in the order in which they were written, with all their bytes in one piece.
template <class Name>
class RecordList {
 public:
  struct Entry : RecordLabel<Name> {
    std::size_t offset = 0;
    std::size_t size = 0;

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  void add(const RecordLabel<Name>& label, ByteView bytes) {
    entries_.push_back({label, bytes_.size(), bytes.size()});
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  /// Keeps the first `count`, and the memory of the rest.
  void truncate(std::size_t count) {
    if (count < entries_.size()) {
      bytes_.resize(entries_[count].offset);
      entries_.resize(count);
    }
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }

  /// The list must be in order of tick.
  std::span<const Entry> in(Tick first, Tick last) const {
    const auto from = std::ranges::lower_bound(entries_, first, {}, &Entry::tick);
    return {from, std::ranges::upper_bound(from, end(), last, {}, &Entry::tick)};
  }

  ByteView bytes() const { return bytes_; }
  ByteView bytes(const Entry& entry) const { return bytes().subspan(entry.offset, entry.size); }
  std::size_t memory() const { return std::span{entries_}.size_bytes() + bytes_.size(); }

  /// As a sink is given it.
  ChannelRecord view(const Entry& entry, std::string_view channel) const {
    return {.tick = entry.tick,
            .channel = channel,
            .type = entry.type,
            .bytes = bytes(entry),
            .cancelled = entry.role == RecordRole::cancelled,
            .keyframe = entry.role == RecordRole::state};
  }

  friend bool operator==(const RecordList&, const RecordList&) = default;

 private:
  std::vector<Entry> entries_;
  Bytes bytes_;
};

}  // namespace afterimage
