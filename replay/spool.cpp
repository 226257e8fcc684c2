#include "spool.hpp"

#include <algorithm>
#include <utility>

namespace afterimage {
namespace {

/// The end of a list that only grows, from `sent` on. Moves `sent` past it.
template <class List>
std::vector<typename List::value_type> unsent(const List& list, std::size_t& sent) {
  return {list.begin() + static_cast<std::ptrdiff_t>(std::exchange(sent, list.size())), list.end()};
}

}  // namespace

Spool::Spool(Tap& tap, const Contents& contents, const NameTable& names, const Arena& arena)
    : tap_{&tap}, contents_{&contents}, names_{&names}, arena_{&arena} {
  for (const Actor& actor : contents.actors) {
    describe(static_cast<ActorIndex>(next_.actors.size()), actor);
  }
}

void Spool::add(Tick tick, const Moment& moment) {
  draft_.add(tick, moment);
  if (--ticks_to_go_ == 0) {
    flush();
  } else if (draft_.full()) {
    seal();
  }
}

void Spool::seal() {
  if (!draft_.empty()) {
    next_.segments.push_back(draft_.take());
  }
}

void Spool::flush() {
  seal();
  ticks_to_go_ = contents_->tick_rate;
  if (!next_.segments.empty()) {
    gather_scenes();
    next_.names = unsent(names_->all(), sent_.names);
    next_.sections = unsent(arena_->sections(), sent_.sections);
    next_.changes = unsent(arena_->log(), sent_.changes);
    next_.dropped = contents_->dropped;
    tap_->take(std::exchange(next_, {}));
  }
}

void Spool::gather_scenes() {
  const std::vector<Scene>& scenes = contents_->scenes;
  for (std::size_t i = sent_.scenes; i < scenes.size(); ++i) {
    if (std::exchange(sent_.scenes, i) != i) {
      sent_.ground = 0;
    }
    if (const Scene& scene = scenes[i]; scene.last >= next_.segments.front().range.first) {
      next_.scenes.push_back(
          {scene.first, scene.last, scene.anchor, scene.world, unsent(scene.ground, sent_.ground)});
      std::ranges::sort(next_.scenes.back().ground, {}, &Scene::Ground::at);
    }
  }
}

}  // namespace afterimage
