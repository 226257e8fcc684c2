#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "minecraft/live/avatar.hpp"
#include "minecraft/live/chunks.hpp"
#include "minecraft/live/entities.hpp"
#include "minecraft/live/level.hpp"
#include "minecraft/registry_ids.hpp"

namespace afterimage::minecraft::live {

/// A client's world as its server has it, kept so that the client can be taken out of it and put
/// back. It stays up to date whether or not the packets that it is shown reach the client.
class Mirror {
 public:
  /// Which clients a packet is for.
  enum class Audience { any, in_world, none };

  /// All must outlive it.
  Mirror(Outlet& to_client, Outlet& to_server, const RegistryIds& ids, Zlib& zlib, ChunkPool& pool,
         Uuid player);

  Audience see(FromServer in);
  /// Every 50 ms.
  void tick();

  /// Whether it has outgrown its limit. Bring the client back, and then `give_up`.
  bool overfull() const { return overfull_; }
  /// Lets the world go, and is not `whole` until the next one.
  void give_up();
  bool whole() const { return whole_; }

  /// Whether a recording's world has the name of this one.
  bool is_in(const World& world) const {
    return without_namespace(world.name) == without_namespace(world_);
  }
  std::int32_t view_distance() const { return view_distance_; }
  /// Whether a `respawn` is into another world.
  bool leads_away(FromServer respawn) const;
  /// Whether the server would let the body hang where it is, however long for.
  bool at_rest() const;
  /// Whether something keeps the body from falling, whatever its client says.
  bool held_up() const;

  Chunks& chunks() { return chunks_; }
  const Chunks& chunks() const { return chunks_; }
  const Entities& entities() const { return entities_; }
  Avatar& avatar() { return avatar_; }
  const Avatar& avatar() const { return avatar_; }

  /// Readies the client for a stage. Not every client empties its world at a respawn.
  void take_away();
  /// A client that the tab list has down as a spectator cannot use its hotbar.
  void list_as_guest();
  /// Puts the client back, with the nearest of its chunks. It confirms with `teleport`.
  void give_back(std::int32_t teleport);

 private:
  /// The fields that a login and a respawn share.
  struct Destination {
    std::int32_t type = 0;
    std::string_view name;
    ByteView before_modes;
    std::uint8_t mode = 0;
    std::uint8_t previous_mode = 0;
    ByteView after_modes;

    explicit Destination(FromServer& in);
  };

  void see_session(FromServer& in);
  Audience see_mixed(FromServer& in);
  Audience see_game_event(FromServer& in);
  void see_player_info(FromServer& in);
  void enter(const Destination& destination, bool new_world);
  void send_listed_mode(std::int32_t mode);
  std::size_t memory() const;

  Outlet* client_;
  const RegistryIds* ids_;
  Uuid player_;
  Chunks chunks_;
  Roster roster_;
  Entities entities_;
  Level level_;
  Avatar avatar_;

  std::string world_;
  Bytes before_modes_;
  Bytes after_modes_;
  ChunkPos centre_;
  std::int32_t view_distance_ = 0;
  std::optional<std::int32_t> listed_mode_;
  bool listed_as_guest_ = false;

  std::int64_t now_ = 0;
  std::size_t unweighed_ = 0;  // Bytes of packets since its memory was last added up.
  bool overfull_ = false;
  bool whole_ = false;
};

}  // namespace afterimage::minecraft::live
