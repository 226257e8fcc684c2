#pragma once

#include <optional>
#include <string_view>

#include <afterimage/sink.hpp>

namespace afterimage {

/// A sink that passes every call on to another. Derive from it to change a few of them: calls that
/// a later release adds will still get through. It keeps the rules of `Sink`.
class Forwarder : public Sink {
 public:
  /// `next` must outlive it.
  explicit Forwarder(Sink& next) : next_{&next} {}

  void frame(Tick tick) override { next_->frame(tick); }
  void jump() override { next_->jump(); }
  void camera(const Camera& camera) override { next_->camera(camera); }
  void scene(const Scene& scene, BlockPos anchor) override { next_->scene(scene, anchor); }

  void spawn(ActorIndex index, const Actor& actor, const Sample& sample) override {
    next_->spawn(index, actor, sample);
  }

  void arrived(ActorIndex index) override { next_->arrived(index); }

  void move(ActorIndex index, const Sample& sample, bool teleported) override {
    next_->move(index, sample, teleported);
  }

  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override {
    next_->track(owner, name, value);
  }

  void block(BlockPos at, std::string_view block) override { next_->block(at, block); }

  void mark(const RecordedMark& mark, std::optional<Vec3> place) override {
    next_->mark(mark, place);
  }

  void despawn(ActorIndex index) override { next_->despawn(index); }
  bool wants(std::string_view channel) const override { return next_->wants(channel); }
  void reset(std::string_view channel) override { next_->reset(channel); }
  void record(const ChannelRecord& record) override { next_->record(record); }
  void go_to(const Sample& body) override { next_->go_to(body); }
  void finished() override { next_->finished(); }
  void close() override { next_->close(); }

 protected:
  /// From now on, calls go to `next`, which is told nothing of those before.
  void forward_to(Sink& next) { next_ = &next; }

 private:
  Sink* next_;
};

}  // namespace afterimage
