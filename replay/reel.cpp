#include "reel.hpp"

#include <algorithm>
#include <utility>

namespace afterimage {
namespace {

constexpr std::size_t cache_budget = std::size_t{16} << 20;

}  // namespace

Replay Reel::make(Contents contents, std::unique_ptr<const Archive> archive) {
  return Replay{std::make_shared<const Reel>(std::move(contents), std::move(archive))};
}

Reel::Reel(Contents contents, std::unique_ptr<const Archive> archive)
    : contents_{std::move(contents)},
      archive_{std::move(archive)},
      segments_{contents_.segments.size(), cache_budget},
      block_log_{1, cache_budget},
      sections_{contents_.section_count, cache_budget} {}

std::optional<NameId> Reel::find(std::string_view name) const {
  const std::vector<std::string>& names = contents_.names;
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional{static_cast<NameId>(found - names.begin())};
}

Result<SegmentPtr> Reel::segment_at(Tick tick) const {
  const auto range = std::ranges::lower_bound(contents_.segments, tick, {}, &TickRange::last);
  const auto index = static_cast<std::size_t>(range - contents_.segments.begin());
  return segments_.get(index, [&] {
    return archive_->segment(index)
        .and_then([&](const Bytes& bytes) {
          return decode_segment(bytes, *range, contents_.names, contents_.actors.size());
        })
        .map([](Segment&& segment) { return std::make_shared<const Segment>(std::move(segment)); });
  });
}

Result<std::shared_ptr<const BlockLog>> Reel::block_log() const {
  return block_log_.get(0, [&] {
    return archive_->block_changes().map([](std::vector<LoggedChange>&& changes) {
      return std::make_shared<const BlockLog>(std::move(changes));
    });
  });
}

Result<SectionPtr> Reel::section(std::size_t index) const {
  if (index >= contents_.section_count) {
    return fail(Errc::invalid, "this recording has no section " + std::to_string(index));
  }
  return sections_.get(index, [&] { return archive_->section(index); });
}

}  // namespace afterimage
