#pragma once

#include <cstddef>
#include <map>
#include <memory>

#include "minecraft/live/chunk_pool.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft::live {

/// The players that a server has introduced to one client. A client spawns no player without an
/// entry, and plugins take away those of their make-believe players once they are spawned.
class Roster {
 public:
  /// A name and a skin. Every client is sent the same ones, so they are pooled as chunks are.
  using Profile = std::shared_ptr<const PackedChunk>;

  /// All three must outlive it.
  Roster(Outlet& outlet, Zlib& zlib, ChunkPool& pool)
      : outlet_{&outlet}, zlib_{&zlib}, pool_{&pool} {}

  void add(Uuid player, ByteView profile);
  void remove(Uuid player) { entries_.erase(player); }
  void clear();
  /// Null if there is no such entry.
  Profile find(Uuid player) const;

  /// If the client has no entry for them, gives it an unlisted one for a short while.
  void lend(Uuid player, const Profile& profile);
  /// Every 50 ms.
  void tick();

  std::size_t memory() const;

 private:
  Outlet* outlet_;
  Zlib* zlib_;
  ChunkPool* pool_;
  std::map<Uuid, Profile> entries_;
  std::map<Uuid, int> lent_;  // With the ticks that are left.
};

}  // namespace afterimage::minecraft::live
