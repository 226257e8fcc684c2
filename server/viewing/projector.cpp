#include "viewing/projector.hpp"

namespace afterimage::viewing {

Sink& Projector::nowhere() {
  struct Nowhere final : Sink {
    void spawn(ActorIndex /*index*/, const Actor& /*actor*/, const Sample& /*sample*/) override {}
    void move(ActorIndex /*index*/, const Sample& /*sample*/, bool /*teleported*/) override {}
    void despawn(ActorIndex /*index*/) override {}
  };
  static Nowhere sink;
  return sink;
}

Sample Projector::shifted(Sample sample) const {
  sample.position = sample.position + shift_.corner();
  return sample;
}

void Projector::frame(Tick tick) {
  screen_->frame(tick);
}

void Projector::jump() {
  screen_->jump();
}

void Projector::camera(const Camera& camera) {
  screen_->camera(camera);
}

void Projector::scene(const Scene& scene, BlockPos anchor) {
  shift_ = offset_ ? scene.anchor + *offset_ - anchor : BlockPos{};
  screen_->scene(scene, anchor + shift_);
}

void Projector::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  screen_->spawn(index, actor, shifted(sample));
}

void Projector::move(ActorIndex index, const Sample& sample, bool teleported) {
  screen_->move(index, shifted(sample), teleported);
}

void Projector::track(std::optional<ActorIndex> owner, std::string_view name,
                      const Value<ActorIndex>& value) {
  screen_->track(owner, name, value);
}

void Projector::block(BlockPos at, std::string_view block) {
  screen_->block(at + shift_, block);
}

void Projector::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  screen_->mark(mark, place ? std::optional{*place + shift_.corner()} : std::nullopt);
}

void Projector::despawn(ActorIndex index) {
  screen_->despawn(index);
}

void Projector::go_to(const Sample& body) {
  screen_->go_to(shifted(body));
}

void Projector::close() {
  screen_->close();
}

}  // namespace afterimage::viewing
