#include "census.hpp"

#include <algorithm>

namespace afterimage {
namespace {

/// Past this each kind's last stretch grows instead, which is still true but slower to search. A
/// recorder has stopped by then; a journal's instalments may add up to any number.
constexpr std::size_t most_stretches = std::size_t{1} << 20;

}  // namespace

void Census::add(const Segment& segment, const NameTable& names) {
  for (const RecordedMark& mark : segment.marks) {
    ++marks[mark.kind];
    note(mark.kind, segment.range);
  }
  std::map<NameId, std::uint64_t> events;
  for (const auto& record : segment.records) {
    events[record.channel] += is_event(record.role) ? 1U : 0U;
  }
  for (const auto& [channel, number] : events) {
    channels[std::string{names[channel]}] += number;
  }
}

void Census::add(const Census& later) {
  for (const auto& [kind, count] : later.marks) {
    marks[kind] += count;
  }
  for (const auto& [kind, ranges] : later.stretches) {
    for (const TickRange range : ranges) {
      note(kind, range);
    }
  }
  for (const auto& [channel, count] : later.channels) {
    channels[channel] += count;
  }
}

void Census::note(const std::string& kind, TickRange range) {
  std::vector<TickRange>& known = stretches[kind];
  if (known.empty() || (known.back().last() + 1 < range.first && stretch_count_ < most_stretches)) {
    known.push_back(range);
    ++stretch_count_;
  } else {
    known.back().ticks = std::max(known.back().ticks, range.last() - known.back().first + 1);
  }
}

}  // namespace afterimage
