#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include <afterimage/replay.hpp>

#include "minecraft/outbound/land.hpp"
#include "minecraft/outbound/screen.hpp"
#include "minecraft/outbound/sky.hpp"
#include "minecraft/outbound/spectator.hpp"

namespace afterimage::minecraft {

/// Draws playbacks for one client, each scene in a world of its own and at an anchor that is whole
/// sections from the recording's. It takes nothing from the client: for somebody who can answer,
/// see `Playhouse`. Call `end_tick` every 50 ms.
class Stage : public Screen {
 public:
  /// `outlet` and `ids` must outlive it. `seed` makes the bodies' UUIDs.
  Stage(Outlet& outlet, const RegistryIds& ids, const Guest& guest, std::uint64_t seed);

  /// A floor and nothing else. No playback may be drawing here.
  void show_lobby();
  /// Takes away all that is left of the last scene. No playback may be drawing here.
  void strike();

  /// Ends the frame, then sends up to `most_chunks` of the chunks that are due, and says how many.
  virtual std::size_t end_tick(std::size_t most_chunks);
  void end_frame() override;
  /// The same chunks, and no time passes.
  std::size_t send_chunks(std::size_t most) { return land_ ? land_->send_chunks(most) : 0; }
  /// Until the next scene, these chunks are all that is due. A scene must have begun.
  void confine(const std::set<ChunkPos>& chunks) { land_->confine(chunks); }

  std::optional<Error> take_fault() override { return std::exchange(fault_, std::nullopt); }

  void scene(const Scene& scene, BlockPos anchor) override;
  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override;
  void block(BlockPos at, std::string_view block) override { land_->set(at, block); }

 protected:
  /// The client has been put in a new world.
  virtual void entered() {}
  std::optional<std::int32_t> block_at(BlockPos at) const override;

  Spectator spectator_;
  std::optional<Land> land_;

 private:
  void enter(std::string_view dimension, const Viewpoint& viewpoint, Land::Ground ground);

  Sky sky_;
  std::optional<Error> fault_;
};

}  // namespace afterimage::minecraft
