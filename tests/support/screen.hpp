#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <afterimage/sink.hpp>

namespace afterimage::testing {

/// A sink that keeps what it is shown. It throws if it is told something that makes no sense, or
/// that it already knows.
class Screen final : public Sink {
 public:
  using Held = std::variant<std::monostate, double, std::string, ActorIndex>;

  struct State {
    std::optional<BlockPos> anchor;
    std::map<std::string, Sample> bodies;                        ///< By name.
    std::map<std::pair<std::string, std::string>, Held> tracks;  ///< By owner's name, and its own.
    std::map<BlockPos, std::string> blocks;

    friend bool operator==(const State&, const State&) = default;
  };

  void jump() override { ++jumps; }
  void camera(const Camera& camera) override;
  void scene(const Scene& scene, BlockPos anchor) override;
  void spawn(ActorIndex index, const Actor& actor, const Sample& sample) override;
  void move(ActorIndex index, const Sample& sample, bool teleported) override;
  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override;
  void block(BlockPos at, std::string_view block) override;
  void mark(const RecordedMark& mark, std::optional<Vec3> place) override;
  void despawn(ActorIndex index) override;
  void go_to(const Sample& body) override;
  void close() override { log.emplace_back("close"); }

  double x_of(const std::string& name) const { return state.bodies.at(name).position.x; }

  State state;
  Camera seen_through;
  std::vector<std::string> log;  ///< A line a call: `spawn Ann`, `mark swing`.
  std::size_t jumps = 0;

 private:
  std::map<ActorIndex, std::string> names_;
};

}  // namespace afterimage::testing
