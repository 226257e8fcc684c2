#include "viewing/projector.hpp"

namespace afterimage::viewing {

Sink& Projector::nowhere() {
  static Sink sink;
  return sink;
}

Sample Projector::shifted(Sample sample) const {
  sample.position = sample.position + shift_.corner();
  return sample;
}

void Projector::scene(const Scene& scene, BlockPos anchor) {
  shift_ = offset_ ? scene.anchor + *offset_ - anchor : BlockPos{};
  Forwarder::scene(scene, anchor + shift_);
}

void Projector::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  Forwarder::spawn(index, actor, shifted(sample));
}

void Projector::move(ActorIndex index, const Sample& sample, bool teleported) {
  Forwarder::move(index, shifted(sample), teleported);
}

void Projector::block(BlockPos at, std::string_view block) {
  Forwarder::block(at + shift_, block);
}

void Projector::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  Forwarder::mark(mark, place ? std::optional{*place + shift_.corner()} : std::nullopt);
}

void Projector::go_to(const Sample& body) {
  Forwarder::go_to(shifted(body));
}

}  // namespace afterimage::viewing
