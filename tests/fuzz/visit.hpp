#pragma once

// A player's visit to a server through the proxy. Each packet goes to the decoder and the booth,
// as the relay has it, while a recorder keeps what the decoder makes of them.

#include <cstdint>
#include <vector>

#include "protocol/inbound/packets.hpp"
#include "target.hpp"

namespace afterimage::fuzz {

/// The first byte of each piece of a visit. The first two have a packet after them.
enum class Step : std::uint8_t {
  from_server,
  from_client,
  tick,
  watch_in_place,
  watch_on_stage,
  leave_replay,
  store_recording,
  count,
};

/// The player has joined and stands on the ground, beside these.
inline constexpr int zombie_id = 0;
inline constexpr int neighbour_id = 1;

/// Takes a version, and then steps.
void check_visit(ByteView input);

Bytes piece_of(Step step, const Bytes& packet = {});
Bytes server_sends(const Bytes& packet);
Bytes visit_of(const testing::Packets& packets, const std::vector<Bytes>& pieces);
/// The same, and then a replay watched each way, so that what the mirror kept is put to use.
Bytes long_visit_of(const testing::Packets& packets, std::vector<Bytes> pieces);

/// The piece for a packet with as many zeros between these, up to 64, as the decoder will read.
/// That makes a sound packet of nearly any kind, without knowing its layout.
Bytes padded(const testing::Packets& packets, Step step, const Bytes& before,
             const Bytes& after = {});

}  // namespace afterimage::fuzz
