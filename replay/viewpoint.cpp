#include "viewpoint.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace afterimage {
namespace {

/// `picture` itself, or else `copy`.
const Picture& without(const Picture& picture, const std::vector<ActorIndex>& bodies,
                       Picture& copy) {
  if (bodies.empty()) {
    return picture;  // NOLINT(bugprone-return-const-ref-from-parameter): none is a temporary.
  }
  copy = picture;
  copy.leave_out(
      [&](const Picture::Body& body) { return std::ranges::binary_search(bodies, body.index); });
  return copy;
}

}  // namespace

void Viewpoint::choose_waiting(const Replay& replay, const Picture& from, const Picture& to,
                               const Passage& passage, std::size_t most_spawns) {
  std::swap(waited_, waiting_);
  waiting_.clear();
  if (to.bodies.size() <= most_spawns) {
    return;
  }
  const bool live = is_live(from, to, passage);
  for (const Picture::Body& body : to.bodies) {
    const bool is_new = from.scene != to.scene || from.find(body.index) == nullptr;
    if (is_new ? !live : std::ranges::binary_search(waited_, body.index)) {
      waiting_.push_back(body.index);
    }
  }
  std::ranges::sort(waiting_, {}, [&](ActorIndex index) {
    return std::tuple{index != camera.followed, !replay.actor(index).is_player(), index};
  });
  const auto spawned = static_cast<std::ptrdiff_t>(std::min(most_spawns, waiting_.size()));
  waiting_.erase(waiting_.begin(), waiting_.begin() + spawned);
  std::ranges::sort(waiting_);
}

Result<> Viewpoint::draw(const Replay& replay, const Picture& from, const Picture& to,
                         Passage passage, std::size_t most_spawns) {
  const std::optional<Camera> was = std::exchange(drawn_, camera);
  const Picture nothing;
  const Picture& before = was ? from : nothing;
  passage.jump = passage.jump && was;
  passage.from = was.value_or(Camera{});
  passage.to = camera;
  choose_waiting(replay, before, to, passage, most_spawns);
  passage.late = waited_;

  Picture part_before;
  Picture part_after;
  afterimage::draw(*sink, replay, without(before, waited_, part_before),
                   without(to, waiting_, part_after), passage);
  const Result<> played = tuner_.play(Reel::of(replay), *sink);

  const std::optional<ActorIndex> actor = std::exchange(destination, std::nullopt);
  if (const Picture::Body* body = actor ? to.find(*actor) : nullptr) {
    sink->go_to(body->sample);
  }
  return played;
}

void Viewpoint::clear(const Replay& replay, const Picture& shown) {
  if (const std::optional<Camera> was = std::exchange(drawn_, std::nullopt)) {
    Picture part;
    afterimage::draw(*sink, replay, without(shown, waiting_, part), {}, {.from = *was});
  }
  waiting_.clear();
  tuner_ = {};
  sink->close();
}

}  // namespace afterimage
