#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "minecraft/live/mirror.hpp"
#include "minecraft/outbound/phantoms.hpp"
#include "minecraft/outbound/screen.hpp"

namespace afterimage::minecraft::live {

/// Draws playbacks over one client's live world. Call `end_tick` every 50 ms.
///
/// The blocks around the player's own body are always the real ones. To the server, somebody who
/// stood on a block that only they saw would be flying, and in a hole that only they saw, in a
/// wall. For the same reason no solid body, such as a boat, is shown there.
class Overlay final : public Screen, private Chunks::Watcher {
 public:
  /// All must outlive it. `seed` makes the bodies' UUIDs.
  Overlay(Outlet& outlet, const RegistryIds& ids, Mirror& mirror, std::uint64_t seed);
  ~Overlay() override { mirror_->chunks().watch(nullptr); }

  void end_tick();
  void end_frame() override;
  /// Puts the real blocks back, and takes away the fallen. No playback may be drawing here.
  void strike();
  /// Their bodies are among its own.
  Phantoms& phantoms() { return phantoms_; }

  /// Whether that is, or once was, one of its bodies.
  bool is_puppet(std::int32_t entity) const;
  /// The server is about to spawn an entity with this id.
  void make_way(std::int32_t entity);
  /// Whether the client sees another block there than the server has.
  bool disguises(BlockPos at) const;
  /// Whether a solid block that the client does not see lies between its eyes and a point.
  bool hides_wall_before(Vec3 point) const;

  void scene(const Scene& scene, BlockPos anchor) override;
  void block(BlockPos at, std::string_view block) override;

 protected:
  std::optional<std::int32_t> block_at(BlockPos at) const override;

 private:
  /// From one corner to the other. By default, empty.
  struct Box {
    BlockPos from{1, 1, 1};
    BlockPos to;

    bool contains(BlockPos at) const;
    bool meets(Vec3 low, Vec3 high) const;
    template <class Visit>
    void each(Visit visit) const;
    friend bool operator==(const Box&, const Box&) = default;
  };
  using Places = std::map<SectionPos, std::vector<std::uint16_t>>;

  void overwritten(BlockPos at) override;
  void overwritten(ChunkPos at) override;

  std::optional<std::int32_t> drawn_at(BlockPos at) const;
  void follow_player();
  bool is_in_the_way(const Troupe::Role& role) const;
  void send_real(const Places& places);
  void put_back();

  Mirror* mirror_;
  std::map<SectionPos, Cells> drawn_;
  std::map<SectionPos, Cells> unsent_;
  Box clearing_;
  Phantoms phantoms_{*outlet_, troupe_};
};

}  // namespace afterimage::minecraft::live
