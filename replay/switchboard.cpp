#include "switchboard.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "feed_state.hpp"
#include "limits.hpp"

namespace afterimage {

Switchboard::~Switchboard() {
  for (const Line& line : lines_) {
    if (line.channel != nullptr) {
      line.channel->recording_ = false;
      line.channel->line_ = nullptr;
    }
  }
}

Result<> Switchboard::open(Channel& channel, std::string name, ChannelOptions options) {
  if (std::ranges::any_of(lines_, [&](const Line& l) { return l.channel && l.name == name; })) {
    return fail(Errc::invalid, "the channel \"" + name + "\" is open already");
  }
  return check_channel(name).map([&] {
    Line& line = lines_.emplace_back(Line{this, &channel, std::move(name), std::move(options)});
    channel.line_ = &line;
    if (is_kept(line)) {
      start_recording(line);
    }
  });
}

void Switchboard::write(Line& line, RecordRole role, std::uint32_t type, ByteView bytes) {
  if (bytes.size() > Channel::max_record_size || records_.size() >= max_records_a_tick ||
      records_.bytes().size() + bytes.size() > max_record_bytes_a_tick) {
    line.keyframe_due = line.broken = true;
    feed_->allow(Result<>{fail(Errc::limit, "a record of the channel \"" + line.name +
                                                "\" is left out: one may be 1 MiB, and a tick may "
                                                "have 65,536 that come to 16 MiB")});
    return;
  }
  const bool keyed = line.options.keyframe != nullptr;
  records_.add(
      {{line.name, keyed}, stating_ == &line && is_event(role) ? RecordRole::state : role, type},
      bytes);
}

Result<std::string> Switchboard::tune_in(const Channel& channel) {
  if (channel.line_ == nullptr || channel.line_->board != this) {
    return fail(Errc::invalid, "that channel is not open in the recorder's feed");
  }
  start_recording(*channel.line_);
  return channel.line_->name;
}

void Switchboard::tune_in_to_all() {
  for (Line& line : lines_) {
    if (line.channel != nullptr) {
      start_recording(line);
    }
  }
}

void Switchboard::start_recording(Line& line) {
  line.channel->recording_ = true;
  line.keyframe_due = true;
}

bool Switchboard::is_kept(const Line& line) const {
  return std::ranges::any_of(feed_->readers, [&](const std::weak_ptr<FeedReader>& weak) {
    const std::shared_ptr<FeedReader> reader = weak.lock();
    return reader && reader->keeps(line.name);
  });
}

/// Intervals count from tick 0, so that channels which share one share their keyframes' ticks.
bool Switchboard::ends_interval(const Line& line, Tick tick) const {
  const double seconds = std::chrono::duration<double>{line.options.interval}.count();
  const double ticks = std::max(std::round(seconds * feed_->tick_rate), 1.0);
  const auto interval_of = [=](Tick t) { return std::floor(static_cast<double>(t.count) / ticks); };
  return seconds > 0 && interval_of(tick) != interval_of(feed_->last_tick.value_or(tick));
}

void Switchboard::take_keyframes(Tick tick) {
  for (Line& line : lines_) {
    if (line.channel != nullptr && line.channel->recording_ && line.options.keyframe &&
        (line.keyframe_due || ends_interval(line, tick))) {
      take_keyframe(line);
    }
  }
}

/// Half a keyframe is worse than none, so one that is refused in part, or throws, is taken back.
void Switchboard::take_keyframe(Line& line) {
  const std::size_t before = records_.size();
  const bool was_broken = std::exchange(line.broken, false);
  const auto finish = [&](bool whole) {
    stating_ = nullptr;
    if (!whole) {
      records_.truncate(before);
      line.broken = was_broken;
      line.keyframe_due = true;
    }
  };

  stating_ = &line;
  line.keyframe_due = false;
  try {
    write(line, was_broken ? RecordRole::reset : RecordRole::keyframe, 0, {});
    line.options.keyframe(*line.channel);
  } catch (...) {
    finish(false);
    throw;
  }
  finish(!line.broken);
}

void Switchboard::open_next_tick() {
  records_.truncate(0);
  lines_.remove_if([](const Line& line) { return line.channel == nullptr; });
  for (const Line& line : lines_) {
    line.channel->recording_ = line.channel->recording_ && is_kept(line);
  }
}

std::set<std::string> Switchboard::names() const {
  std::set<std::string> names;
  for (const Line& line : lines_) {
    names.insert(line.name);
  }
  return names;
}

}  // namespace afterimage
