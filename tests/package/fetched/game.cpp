// Records three ticks of a walk, and reads the last back.

#include <iostream>

#include <afterimage/feed.hpp>

using namespace afterimage;

int main() {
  Feed feed;
  Recorder recorder{feed, BlockPos{0, 64, 0}};
  const ActorId ann = feed.add({.name = "Ann"}, {});
  recorder.follow(ann);
  for (Tick tick; tick < Tick{3}; ++tick) {
    feed.update(ann, {.position = {0.25 * static_cast<double>(tick.count), 64, 0}});
    feed.commit(tick);
  }

  const Replay replay = recorder.stop().value();
  const Sample last = replay.sample(ActorIndex{}, replay.last_tick()).value().value();
  std::cout << replay.actor(ActorIndex{}).name << " got to " << last.position.x << '\n';
}
