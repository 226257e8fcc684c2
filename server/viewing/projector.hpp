#pragma once

#include <optional>
#include <string_view>

#include <afterimage/forwarder.hpp>

namespace afterimage::viewing {

/// One viewer's sink. It lets them have a camera before they have a screen, and be on a stage while
/// others watch the same playback in place, at another anchor.
class Projector final : public Forwarder {
 public:
  Projector() : Forwarder{nowhere()} {}

  /// With `offset`, each scene is drawn that far from where it was recorded, wherever it is played.
  void aim_at(Sink& screen, std::optional<BlockPos> offset) {
    forward_to(screen);
    offset_ = offset;
  }

  void scene(const Scene& scene, BlockPos anchor) override;
  void spawn(ActorIndex index, const Actor& actor, const Sample& sample) override;
  void move(ActorIndex index, const Sample& sample, bool teleported) override;
  void block(BlockPos at, std::string_view block) override;
  void mark(const RecordedMark& mark, std::optional<Vec3> place) override;
  void go_to(const Sample& body) override;

 private:
  static Sink& nowhere();
  Sample shifted(Sample sample) const;

  std::optional<BlockPos> offset_;
  BlockPos shift_;  // From where this scene is played to where it is drawn.
};

}  // namespace afterimage::viewing
