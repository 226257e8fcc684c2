#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "login/arrival.hpp"
#include "minecraft/inbound/decoder.hpp"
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
  Relay(Venue& venue, minecraft::Realm& realm, login::Arrival arrival);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  /// Every 50 ms.
  void tick();
  /// Brings the player back from any playback, tells them why if they can be told, and hangs up.
  void dismiss(std::string_view reason);

  bool asks_status() const { return arrival_.handshake.intent == login::Handshake::Intent::status; }
  bool is_playing() const { return !asks_status() && !hung_up_; }
  /// Whether what passes goes into the realm.
  bool is_read() const { return decoder_.has_value(); }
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
  void record_reply(ByteView packet);
  void count(bool was_read) const { venue_->vitals.unread_packets += was_read ? 0 : 1; }
  void write(Line& to, ByteView packet) const;

  void admit(ByteView packet);
  void go_blind();
  void flush();
  void hang_up();

  Venue* venue_;
  minecraft::Realm* realm_;
  Line client_;
  login::Arrival arrival_;  // Without its socket.
  const minecraft::Version* version_;
  Line server_;
  minecraft::Passage passage_;
  Bundle bundle_;
  std::optional<minecraft::Decoder> decoder_;
  std::unique_ptr<viewing::Seat> seat_;

  bool blind_ = false;
  bool was_asked_ = false;  // By the server, for Velocity's forwarding.
  net::Clock::time_point opened_ = net::Clock::now();
  std::optional<net::Clock::time_point> hung_up_;
};

}  // namespace afterimage::proxy
