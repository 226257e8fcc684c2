#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "login/arrival.hpp"
#include "minecraft/frames.hpp"
#include "minecraft/outbound/outlet.hpp"
#include "venue.hpp"
#include "viewing/hall.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::theatre {

/// What all of a theatre's sessions share.
struct House {
  static constexpr std::size_t seats = 1000;

  Venue& venue;
  std::size_t viewers = 0;
};

/// One client, from the gate to its last packet. It knows nothing of sockets: it is given the
/// bytes that came in and a tick every 50 ms, and it leaves what is to go out in `outbox`.
class Session {
 public:
  /// `house` must outlive it.
  Session(House& house, const login::Handshake& handshake, login::Identity identity);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  void receive(ByteView bytes);
  /// After the programme's tick. Says how many chunks it sent, of the `most_chunks` that it may.
  std::size_t tick(std::size_t most_chunks);
  /// Tells the client why, if it can be told, and ends.
  void end(std::string_view reason);

  minecraft::FrameWriter& outbox() { return outbox_; }
  /// Whether it is in the world, where what it sends waits for the tick.
  bool playing() const { return state_ == State::play; }
  /// Send what is left, and close.
  bool ended() const { return state_ == State::ended; }

 private:
  enum class State { status, login, admitted, negotiating, configuring, play, ended };

  void deliver(ByteView packet);

  // One for each state. They read a whole packet, and act on it only if it was sound.
  void read_status(minecraft::PacketReader& in);
  void read_login(minecraft::PacketReader& in);
  void read_configuration(minecraft::PacketReader& in);
  void read_play(minecraft::PacketReader& in);

  void admit();
  void take_seat();
  void queue(std::string_view line, std::optional<std::int32_t> completion = {});
  void keep_alive();

  House* house_;
  State state_ = State::status;
  minecraft::FrameReader inbox_;
  minecraft::FrameWriter outbox_;
  std::int64_t ticks_ = 0;
  std::int32_t protocol_;
  bool status_sent_ = false;
  login::Identity identity_;

  Bytes settings_;  // The client's, until there is a hall to hear them.

  std::optional<minecraft::Outlet> outlet_;
  std::optional<viewing::Hall> hall_;
  std::optional<viewing::Viewer> viewer_;
  std::optional<std::int64_t> challenge_;  // The keep-alive that awaits its answer.
  std::int64_t challenged_at_ = 0;
};

}  // namespace afterimage::theatre
