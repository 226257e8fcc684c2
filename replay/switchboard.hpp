#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <afterimage/channel.hpp>
#include <afterimage/result.hpp>

#include "record_list.hpp"

namespace afterimage {

struct FeedState;

/// The feed's end of a channel. It lasts to the end of the tick in which the channel is closed.
struct Channel::Line {
  Switchboard* board;
  Channel* channel;  ///< Null once it is closed.
  std::string name;
  ChannelOptions options;
  bool keyframe_due = false;
  bool broken = true;  ///< The records since its last keyframe do not tell the whole story.
};

/// A feed's channels, and what has been written to them in the tick that is open.
class Switchboard {
 public:
  using Line = Channel::Line;

  /// `feed` owns it.
  explicit Switchboard(FeedState& feed) : feed_{&feed} {}
  Switchboard(const Switchboard&) = delete;
  Switchboard& operator=(const Switchboard&) = delete;
  ~Switchboard();

  Result<> open(Channel& channel, std::string name, ChannelOptions options);
  void write(Line& line, RecordRole role, std::uint32_t type, ByteView bytes);

  /// A reader begins to keep this channel, and so needs a keyframe. Gives its name, and fails
  /// unless it is open here.
  Result<std::string> tune_in(const Channel& channel);
  void tune_in_to_all();

  /// The last thing before `tick` is committed. It runs the game's callbacks.
  void take_keyframes(Tick tick);
  void open_next_tick();

  const RecordList<ChannelName>& records() const { return records_; }
  std::set<std::string> names() const;

 private:
  static void start_recording(Line& line);
  bool is_kept(const Line& line) const;
  bool ends_interval(const Line& line, Tick tick) const;
  void take_keyframe(Line& line);

  FeedState* feed_;
  std::list<Line> lines_;
  RecordList<ChannelName> records_;
  const Line* stating_ = nullptr;  // The one whose keyframe is being written.
};

}  // namespace afterimage
