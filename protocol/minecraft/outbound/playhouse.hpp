#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "minecraft/outbound/gestures.hpp"
#include "minecraft/outbound/hotbar.hpp"
#include "minecraft/outbound/stage.hpp"

namespace afterimage::minecraft {

/// A stage with somebody on it, who flies about, has buttons, and can look through a body's eyes.
///
/// A client takes the hearts, the hotbar and the flinch from the body that its camera is in. It
/// takes the hands, their swing, the flames and a totem from its own player, so that player acts
/// them out.
class Playhouse final : public Stage {
 public:
  /// A spectator has no hotbar and no hands, and in creative there are no hearts.
  static constexpr std::uint8_t game_mode = adventure_mode;

  Playhouse(Outlet& outlet, const RegistryIds& ids, Guest guest, std::uint64_t seed);

  /// They are in the hotbar whenever the camera is the viewer's own. See `Hotbar::offer`.
  void offer(std::span<const Button> buttons) { hotbar_.offer(buttons); }
  /// Whether the camera is in a body: one is followed, and is there.
  bool embodied() const { return eyes_.has_value(); }
  /// Whose body an entity is.
  std::optional<ActorIndex> actor_of(std::int32_t entity);

  void hear(serverbound::Play packet, PacketReader in);
  /// Takes the fields of `settings`, in any state. No more ground is sent than the client draws.
  void hear_settings(PacketReader in);
  std::vector<Gesture> take_gestures() { return gestures_.take(); }

  std::size_t end_tick(std::size_t most_chunks) override;
  void end_frame() override;
  bool settling() const override { return settling_ticks_ > 0; }

  void go_to(const Sample& body) override;

 protected:
  void entered() override;
  void notice(const RecordedMark& mark) override;

 private:
  void embody(const Troupe::Role& role);
  void disembody();

  Hotbar hotbar_;
  Gestures gestures_;
  std::int32_t view_distance_ = spectator_.view_distance();
  int settling_ticks_ = 0;
  std::optional<Viewpoint> eyes_;  // Where the viewer will be when the camera is next their own.
};

}  // namespace afterimage::minecraft
