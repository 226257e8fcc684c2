#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "login/arrival.hpp"
#include "minecraft/inbound/passage.hpp"
#include "proxy/bundle.hpp"
#include "proxy/line.hpp"
#include "venue.hpp"
#include "viewing/seat.hpp"

namespace afterimage::proxy {

/// One client, and its connection to the upstream server. Frames go on as they came. They are read
/// on the way only while that is possible; after that the relay is blind, and copies bytes.
class Relay {
 public:
  Relay(Venue& venue, login::Arrival arrival);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  /// Every 50 ms.
  void tick();
  /// Brings the player back from any playback, tells them why if they can be told, and hangs up.
  void dismiss(std::string_view reason);

  bool is_player() const { return arrival_.handshake.intent != login::Handshake::Intent::status; }
  /// Nothing is left to do but destroy it.
  bool ended() const;

 private:
  using Phase = minecraft::Phase;
  using Read = void (Relay::*)(ByteView packet, ByteView frame);

  void receive(Line& from, Line& to, Read read, ByteView bytes);
  void read_server(ByteView packet, ByteView frame);
  void read_login(minecraft::Passage::Turn turn, ByteView packet, ByteView frame);
  void read_client(ByteView packet, ByteView frame);
  void pass_to_client(Phase phase, ByteView packet, ByteView frame);
  void release_bundle();
  void write(Line& to, ByteView packet) const;

  void admit();
  void go_blind();
  void flush();
  void hang_up();

  Venue* venue_;
  Line client_;
  login::Arrival arrival_;  // Without its socket.
  const minecraft::Version* version_;
  Line server_;
  minecraft::Passage passage_;
  Bundle bundle_;
  std::unique_ptr<viewing::Seat> seat_;

  bool blind_ = false;
  net::Clock::time_point opened_ = net::Clock::now();
  std::optional<net::Clock::time_point> hung_up_;
};

}  // namespace afterimage::proxy
