#pragma once

// For a game that brings its own state: inputs, events or packets, as bytes that only it can read.
// docs/channels.md has the rules.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/sink.hpp>

namespace afterimage {

class Channel;
class Feed;
class Switchboard;

struct ChannelOptions {
  /// Writes the whole state, as it is after this tick's records, to the channel that it is given.
  /// It runs in `Feed::commit`, and must write to no other. Without it there are no keyframes.
  std::function<void(Channel&)> keyframe;
  /// Between keyframes, in the game's time. At zero there are only those that are asked for.
  std::chrono::milliseconds interval{5000};
};

/// A named stream of records in a feed. It is kept by the black box, and by each recorder that
/// follows it. As with the feed's own writes, one that is refused is reported by `Feed::commit`.
///
/// Use it on the feed's thread. If it outlives the feed, it does nothing.
class Channel {
 public:
  static constexpr std::size_t max_record_size = std::size_t{1} << 20;

  /// `name` is up to 64 of `a-z 0-9 _ . : / -`, and no other open channel of the feed has it.
  Channel(Feed& feed, std::string name, ChannelOptions options = {});
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// Whether anything keeps what is written. Ask before doing work to make a record.
  bool recording() const { return recording_; }

  /// `type` is the game's own. `cancelled` is for an event that was raised but took no effect.
  void write(std::uint32_t type, std::span<const std::uint8_t> bytes, bool cancelled = false) {
    if (recording_) {
      keep(type, bytes, cancelled);
    }
  }

  /// Of the game's state after this tick's records, for `find_desync`.
  void checksum(std::uint64_t sum) {
    if (recording_) {
      keep(sum);
    }
  }

  /// Takes a keyframe at the next commit, which even unbroken play starts again from. So call it
  /// when the state has changed in a way that no record tells of.
  void request_keyframe();

 private:
  friend class Switchboard;
  struct Line;

  void keep(std::uint32_t type, std::span<const std::uint8_t> bytes, bool cancelled);
  void keep(std::uint64_t sum);

  bool recording_ = false;
  Line* line_ = nullptr;
};

/// What an event bus raised.
struct EncodedEvent {
  std::uint32_t type = 0;
  std::vector<std::uint8_t> bytes;
  bool cancelled = false;
};

/// A listener that records each event. Subscribe it last, and to cancelled events too.
/// `encode(event)` gives an `EncodedEvent`, and is called only while the channel is recording.
/// The listener is called on the feed's thread, and must not outlive `channel`.
template <class Encode>
auto event_tap(Channel& channel, Encode encode) {
  return [&channel, encode = std::move(encode)](const auto& event) {
    if (channel.recording()) {
      const EncodedEvent& encoded = encode(event);
      channel.write(encoded.type, encoded.bytes, encoded.cancelled);
    }
  };
}

/// A stand-in for `send(peer, bytes)` that also records, as type 0, all that goes to one peer.
/// It is called on the feed's thread, and must not outlive `channel`.
template <class Peer, class Send>
auto peer_tap(Channel& channel, Peer tapped, Send send) {
  return [&channel, tapped = std::move(tapped), send = std::move(send)](
             const Peer& peer, std::span<const std::uint8_t> bytes) mutable {
    if (channel.recording() && peer == tapped) {
      channel.write(0, bytes);
    }
    return send(peer, bytes);
  };
}

/// A sink that hands one channel's records to handlers, by type. It passes over cancelled events,
/// and types that have no handler. Handlers are bound by the rules of `Sink`.
class Dispatcher final : public Sink {
 public:
  using Handler = std::function<void(const ChannelRecord&)>;

  explicit Dispatcher(std::string channel) : channel_{std::move(channel)} {}

  /// Handlers of one type run in the order in which they were added.
  void on(std::uint32_t type, Handler handler) { handlers_.emplace(type, std::move(handler)); }
  void on_reset(std::function<void()> handler) { on_reset_ = std::move(handler); }

  bool wants(std::string_view channel) const override { return channel == channel_; }
  void reset(std::string_view channel) override;
  void record(const ChannelRecord& record) override;

 private:
  std::string channel_;
  std::multimap<std::uint32_t, Handler> handlers_;
  std::function<void()> on_reset_;
};

}  // namespace afterimage
