#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "minecraft/inbound/packet.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft::live {

/// A packet that is on its way to or from the client, read as far as its id.
template <Numbered Kind>
struct Passing : inbound::Packet {
  Passing(const Version& version, ByteView packet)
      : inbound::Packet{version, packet}, whole{packet}, kind{version.named<Kind>(varint())} {}

  ByteView whole;
  std::optional<Kind> kind;  ///< Absent if the version has no such id.
};

using FromServer = Passing<clientbound::Play>;
using FromClient = Passing<serverbound::Play>;

/// Packets that are kept as they came, each until another says the same thing anew.
class Notes {
 public:
  struct Subject {
    clientbound::Play packet;
    std::int32_t which = 0;  ///< A slot, an index, a place.

    friend bool operator==(Subject, Subject) = default;
  };

  void keep(Subject subject, ByteView packet);
  void keep(const FromServer& in, std::int32_t which = 0) { keep({*in.kind, which}, in.whole); }
  void forget(Subject subject);
  /// Forgets all but those of some kinds of packet.
  void keep_only(std::span<const clientbound::Play> packets);
  void clear() { notes_.clear(); }

  /// Empty if there is none.
  ByteView find(Subject subject) const;
  /// In the order in which they came, since one may overrule part of another.
  void send(Outlet& outlet) const;
  std::size_t memory() const;

 private:
  struct Note {
    Subject subject;
    Bytes packet;
  };

  std::vector<Note> notes_;
};

}  // namespace afterimage::minecraft::live
