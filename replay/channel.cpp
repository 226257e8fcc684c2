#include <ranges>
#include <utility>

#include <afterimage/channel.hpp>
#include <afterimage/feed.hpp>

#include "feed_state.hpp"

namespace afterimage {

Channel::Channel(Feed& feed, std::string name, ChannelOptions options) {
  FeedState& state = FeedState::of(feed);
  state.allow(state.channels.open(*this, std::move(name), std::move(options)));
}

Channel::~Channel() {
  if (line_ != nullptr) {
    line_->channel = nullptr;
  }
}

void Channel::request_keyframe() {
  if (line_ != nullptr) {
    line_->keyframe_due = line_->broken = true;
  }
}

void Channel::keep(std::uint32_t type, std::span<const std::uint8_t> bytes, bool cancelled) {
  line_->board->write(*line_, cancelled ? RecordRole::cancelled : RecordRole::event, type, bytes);
}

void Channel::keep(std::uint64_t sum) {
  line_->board->write(*line_, RecordRole::checksum, 0, big_endian(sum));
}

void Dispatcher::reset(std::string_view /*channel*/) {
  if (on_reset_) {
    on_reset_();
  }
}

void Dispatcher::record(const ChannelRecord& record) {
  if (record.cancelled) {
    return;
  }
  const auto [first, last] = handlers_.equal_range(record.type);
  for (const auto& [type, handler] : std::ranges::subrange{first, last}) {
    handler(record);
  }
}

}  // namespace afterimage
