#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/replay.hpp>

#include "minecraft/outbound/land.hpp"
#include "minecraft/outbound/screen.hpp"
#include "minecraft/outbound/spectator.hpp"

namespace afterimage::minecraft {

/// Draws playbacks for one client, each scene in a world of its own. Call `end_tick` every 50 ms.
class Stage final : public Screen {
 public:
  /// `outlet` and `ids` must outlive it. `seed` makes the bodies' UUIDs.
  Stage(Outlet& outlet, const RegistryIds& ids, const Guest& guest, std::uint64_t seed);

  /// The replay whose playback will draw here, at an anchor that is whole sections from its own.
  void prepare(Replay replay);
  /// A floor and nothing else. No playback may be drawing here.
  void show_lobby();
  /// Takes away all that is left of the last scene. No playback may be drawing here.
  void strike();

  /// Looks through an actor's eyes whenever it is there. With nobody, the viewer flies again.
  void follow(std::optional<ActorIndex> actor);
  std::optional<ActorIndex> followed() const { return followed_; }

  /// Ends the frame, then sends up to `most_chunks` of the chunks that are due, and says how many.
  std::size_t end_tick(std::size_t most_chunks);
  void end_frame() override;
  bool settling() const override { return settling_ticks_ > 0; }

  /// Takes from a packet of the client's how they fly, and that sneaking ends `follow`.
  void hear(serverbound::Play packet, PacketReader in);
  std::optional<Error> take_fault() override { return std::exchange(fault_, std::nullopt); }

  void scene(const Scene& scene, BlockPos anchor) override;
  void block(BlockPos at, std::string_view block) override { land_->set(at, block); }

 private:
  void enter(std::string_view dimension, const Viewpoint& viewpoint, Land::Ground ground);
  void aim_camera();

  Spectator spectator_;
  std::optional<Replay> replay_;
  std::optional<Land> land_;
  int settling_ticks_ = 0;
  std::optional<Error> fault_;

  std::optional<ActorIndex> followed_;
  std::optional<Viewpoint> eyes_;  // Of the body that the camera is in.
};

}  // namespace afterimage::minecraft
