#include <utility>

#include <afterimage/solid.hpp>

namespace afterimage {

// NOLINTNEXTLINE(bugprone-exception-escape): only the game's own callbacks can throw.
Solid::~Solid() {
  undo();
  while (!settled()) {
    tick();
  }
}

void Solid::tick() {
  for (std::size_t done = 0; done < blocks_a_tick && !due_.empty(); ++done) {
    const BlockPos at = due_.front();
    Place& place = places_.at(at);

    // Water flows and sand falls, so what we last wrote says nothing of what is there.
    const std::string there = read_(at);
    if (!place.original) {
      place.original = there;
    }
    if (const std::string& block = place.wanted ? *place.wanted : *place.original; block != there) {
      world_->block(at, block);
    }

    due_.pop_front();
    place.due = false;
    if (!place.wanted) {
      places_.erase(at);
    }
  }
}

void Solid::want(BlockPos at, Place& place, std::optional<std::string> block) {
  place.wanted = std::move(block);
  if (!std::exchange(place.due, true)) {
    due_.push_back(at);
  }
}

void Solid::undo() {
  for (auto& [at, place] : places_) {
    want(at, place, std::nullopt);
  }
}

void Solid::block(BlockPos at, std::string_view block) {
  want(at, places_[at], std::string{block});
}

void Solid::scene(const Scene& scene, BlockPos anchor) {
  undo();
  world_->scene(scene, anchor);
}

void Solid::close() {
  undo();
  world_->close();
}

void Solid::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  world_->spawn(index, actor, sample);
}

void Solid::move(ActorIndex index, const Sample& sample, bool teleported) {
  world_->move(index, sample, teleported);
}

void Solid::track(std::optional<ActorIndex> owner, std::string_view name,
                  const Value<ActorIndex>& value) {
  world_->track(owner, name, value);
}

void Solid::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  world_->mark(mark, place);
}

}  // namespace afterimage
