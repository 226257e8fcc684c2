#include "support/screen.hpp"

#include <stdexcept>

namespace afterimage::testing {
namespace {

void expect(bool condition, const char* otherwise) {
  if (!condition) {
    throw std::logic_error{otherwise};
  }
}

}  // namespace

void Screen::camera(const Camera& camera) {
  expect(std::exchange(seen_through, camera) != camera, "the camera was set to what it was");
}

void Screen::scene(const Scene& /*scene*/, BlockPos anchor) {
  expect(state.bodies.empty() && state.tracks.empty(), "a scene began before the last was cleared");
  state = {anchor};
  log.emplace_back("scene");
}

void Screen::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  expect(names_.emplace(index, actor.name).second, "a body was spawned twice");
  state.bodies[actor.name] = sample;
  log.push_back("spawn " + actor.name);
}

void Screen::move(ActorIndex index, const Sample& sample, bool teleported) {
  const std::string& name = names_.at(index);
  expect(std::exchange(state.bodies.at(name), sample) != sample, "a move changed nothing");
  log.push_back((teleported ? "teleport " : "move ") + name);
}

void Screen::track(std::optional<ActorIndex> owner, std::string_view name,
                   const Value<ActorIndex>& value) {
  const std::pair key{owner ? names_.at(*owner) : "", std::string{name}};
  const Held held = std::visit(
      []<class Alternative>(Alternative alternative) -> Held {
        if constexpr (std::same_as<Alternative, std::string_view>) {
          return std::string{alternative};
        } else {
          return alternative;
        }
      },
      value);
  expect(std::exchange(state.tracks[key], held) != held, "a track was set to what it was");
  if (held == Held{}) {
    state.tracks.erase(key);
  }
  log.push_back("track " + key.second);
}

void Screen::block(BlockPos at, std::string_view block) {
  expect(std::exchange(state.blocks[at], block) != block, "a block was set to what it was");
  log.push_back("block " + std::string{block});
}

void Screen::mark(const RecordedMark& mark, std::optional<Vec3> /*place*/) {
  log.push_back("mark " + mark.kind);
}

void Screen::despawn(ActorIndex index) {
  const std::string name = names_.at(index);
  names_.erase(index);
  state.bodies.erase(name);
  std::erase_if(state.tracks, [&](const auto& track) { return track.first.first == name; });
  log.push_back("despawn " + name);
}

void Screen::go_to(const Sample& body) {
  log.push_back("go to " + std::to_string(BlockPos::containing(body.position).x));
}

}  // namespace afterimage::testing
