#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/replay.hpp>
#include <afterimage/sink.hpp>

#include "minecraft/outbound/land.hpp"
#include "minecraft/outbound/spectator.hpp"
#include "minecraft/outbound/troupe.hpp"

namespace afterimage::minecraft {

/// Draws playbacks for one client, each scene in a world of its own. Call `end_tick` every 50 ms.
class Stage final : public Sink {
 public:
  /// `outlet` must outlive it. `seed` makes the bodies' UUIDs.
  Stage(Outlet& outlet, Uuid viewer, std::string_view name, std::uint64_t seed);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() override = default;

  /// The replay whose playback will draw here, at an anchor that is whole sections from its own.
  void prepare(Replay replay);
  /// A floor and nothing else. No playback may be drawing here.
  void show_lobby();

  /// Looks through an actor's eyes whenever it is there. With nobody, the viewer flies again.
  void follow(std::optional<ActorIndex> actor);
  std::optional<ActorIndex> followed() const { return followed_; }

  /// Ends the frame, then sends up to `most_chunks` of the chunks that are due, and says how many.
  std::size_t end_tick(std::size_t most_chunks);
  /// Sends what the playback has drawn so far as one bundle.
  void end_frame();
  /// Whether the client is still likely to be on its loading screen.
  bool settling() const { return settling_ticks_ > 0; }

  Spectator& spectator() { return spectator_; }
  const Lexicon& lexicon() const { return lexicon_; }
  /// Why part of the ground could not be drawn, once for each scene that has such a part.
  std::optional<Error> take_fault() { return std::exchange(fault_, std::nullopt); }

  void jump() override { troupe_.clear_corpses(); }
  void scene(const Scene& scene, BlockPos anchor) override;
  void spawn(ActorIndex index, const Actor& actor, const Sample& sample) override;
  void move(ActorIndex index, const Sample& sample, bool teleported) override;
  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override;
  void block(BlockPos at, std::string_view block) override { land_->set(at, block); }
  void mark(const RecordedMark& mark, std::optional<Vec3> place) override;
  void despawn(ActorIndex index) override { troupe_.despawn(index); }

 private:
  void enter(std::string_view dimension, const Viewpoint& viewpoint, Land::Ground ground);
  void aim_camera();

  Outlet* outlet_;
  Lexicon lexicon_;
  Spectator spectator_;
  Troupe troupe_;
  std::optional<Replay> replay_;
  std::optional<Land> land_;
  int settling_ticks_ = 0;
  std::optional<Error> fault_;

  std::optional<ActorIndex> followed_;
  std::optional<Viewpoint> eyes_;  // Of the body that the camera is in.
};

}  // namespace afterimage::minecraft
