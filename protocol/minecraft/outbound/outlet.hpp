#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "minecraft/version.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

/// Where the packets for one client go, and the version that they are written in.
class Outlet {
 public:
  /// Takes a packet's id and fields. The view lasts only for the call.
  using Deliver = std::function<void(ByteView packet)>;

  Outlet(const Version& version, Deliver deliver)
      : version_{&version}, deliver_{std::move(deliver)} {}

  const Version& version() const { return *version_; }
  bool since(std::int32_t protocol) const { return version_->protocol() >= protocol; }

  /// `fields(PacketWriter&)` writes all that follows the id. It ends any open bundle.
  template <Numbered Packet, class Fields>
  void send(Packet packet, Fields fields) {
    end_bundle();
    write(packet, fields);
  }

  /// A packet that is written already. It ends any open bundle.
  void relay(ByteView packet) {
    end_bundle();
    deliver_(packet);
  }

  /// The client applies a bundle's packets together, between two of its frames.
  template <class Fields>
  void bundle(clientbound::Play packet, Fields fields) {
    if (bundled_ == max_bundle) {
      end_bundle();
    }
    if (bundled_++ == 0) {
      write_delimiter();
    }
    write(packet, fields);
  }

  void end_bundle() {
    if (std::exchange(bundled_, 0) > 0) {
      write_delimiter();
    }
  }

 private:
  static constexpr std::size_t max_bundle = 4000;

  template <Numbered Packet, class Fields>
  void write(Packet packet, Fields& fields) {
    packet_.start(version_->id(packet));
    fields(packet_);
    deliver_(packet_.view());
  }

  void write_delimiter() {
    packet_.start(version_->id(clientbound::Play::bundle_delimiter));
    deliver_(packet_.view());
  }

  const Version* version_;
  Deliver deliver_;
  PacketWriter packet_;
  std::size_t bundled_ = 0;
};

}  // namespace afterimage::minecraft
