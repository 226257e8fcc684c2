#include "clip.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

namespace afterimage {

Clip::Clip(std::span<const std::string> wanted, const std::set<std::string>& open) {
  for (const std::string& channel : wanted) {
    channels_[channel].known = open.contains(channel);
  }
}

void Clip::add(Tick tick, std::span<const Rerun::Written> records) {
  for (const auto& [label, bytes] : records) {
    if (const auto channel = channels_.find(label.channel.name); channel != channels_.end()) {
      Seen& seen = channel->second;
      seen.known = true;
      seen.keyed = label.channel.keyed;
      if (starts_keyframe(label.role)) {
        seen.keyframes.push_back(tick);
      }
    }
  }
}

Result<Tick> Clip::start(Tick wished, Tick last) const {
  std::optional<Tick> start;
  for (const auto& [channel, seen] : channels_) {
    const std::string quoted = '"' + std::string{channel} + '"';
    if (!seen.known) {
      return fail(Errc::invalid, "the black box knows of no channel " + quoted);
    }
    if (!seen.keyed) {
      continue;
    }
    if (seen.keyframes.empty() || seen.keyframes.front() > last) {
      return fail(Errc::invalid, "the window has no keyframe of the channel " + quoted);
    }
    const auto later = std::ranges::upper_bound(seen.keyframes, wished);
    const Tick keyframe = later == seen.keyframes.begin() ? *later : *std::prev(later);
    start = std::min(start.value_or(keyframe), keyframe);
  }
  return start.value_or(wished);
}

}  // namespace afterimage
