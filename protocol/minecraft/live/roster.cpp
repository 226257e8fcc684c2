#include "minecraft/live/roster.hpp"

namespace afterimage::minecraft::live {
namespace {

using clientbound::Play;

/// A client looks a body's skin up only when it first ticks or draws it.
constexpr int ticks_to_lend = 40;

}  // namespace

void Roster::add(Uuid player, ByteView profile) {
  entries_[player] = pool_->pack(*zlib_, {}, profile);
  lent_.erase(player);
}

void Roster::clear() {
  entries_.clear();
  lent_.clear();
}

Roster::Profile Roster::find(Uuid player) const {
  const auto found = entries_.find(player);
  return found == entries_.end() ? nullptr : found->second;
}

void Roster::lend(Uuid player, const Profile& profile) {
  if (entries_.contains(player)) {
    return;
  }
  lent_[player] = ticks_to_lend;
  outlet_->send(Play::player_info, [&](PacketWriter& out) {
    out.byte(0x01);  // Add a player, and leave them out of the tab list.
    out.count(1);
    out.uuid(player);
    out.raw(profile->unpack(*zlib_));
  });
}

void Roster::tick() {
  for (auto& loan : lent_) {
    if (--loan.second == 0) {
      outlet_->send(Play::player_remove, [&](PacketWriter& out) {
        out.count(1);
        out.uuid(loan.first);
      });
    }
  }
  std::erase_if(lent_, [](const auto& loan) { return loan.second == 0; });
}

std::size_t Roster::memory() const {
  constexpr std::size_t tree_node = 80;
  std::size_t bytes = 0;
  for (const auto& [player, profile] : entries_) {
    bytes += tree_node + profile->deflated.size();
  }
  return bytes;
}

}  // namespace afterimage::minecraft::live
