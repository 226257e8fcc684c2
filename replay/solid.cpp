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
    if (const std::string block = place.wanted.value_or(place.original); block != read_(at)) {
      Forwarder::block(at, block);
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
  // Now, since a write to a neighbour could break a door or a torch before its own turn comes.
  const auto place =
      places_.contains(at) ? places_.find(at) : places_.emplace(at, Place{read_(at)}).first;
  want(at, place->second, std::string{block});
}

void Solid::scene(const Scene& scene, BlockPos anchor) {
  undo();
  Forwarder::scene(scene, anchor);
}

void Solid::close() {
  undo();
  Forwarder::close();
}

}  // namespace afterimage
