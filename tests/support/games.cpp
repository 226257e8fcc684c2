#include "support/games.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <map>
#include <random>

#include <afterimage/playback.hpp>

#include "support/sure.hpp"

namespace afterimage::testing {
namespace {

class RandomPlayer {
 public:
  RandomPlayer(std::uint32_t seed, int actors)
      : random_{seed}, cast_(static_cast<std::size_t>(actors)) {
    cut(anchor_);
    recorder_.watch(std::numeric_limits<double>::infinity());
    feed_.load({0, 4, 0}, Section::filled_with("stone"));
  }

  RandomGame play(int ticks, const std::function<void(Recorder&)>& before,
                  const std::function<void()>& after) && {
    if (before) {
      before(recorder_);
    }
    std::vector<Screen::State> truth;
    for (Tick tick{below(2000) - 1000}; std::ssize(truth) < ticks; ++tick) {
      for (; !truth.empty() && one_in(50); ++tick) {
        truth.push_back(truth.back());
      }
      if (one_in(300)) {
        cut({below(2000) - 1000, below(100), below(2000)});
      }
      for (std::size_t index = 0; index < cast_.size(); ++index) {
        act(index);
      }
      change_blocks();
      sure(feed_.commit(tick));
      truth.push_back(now_);
    }
    if (after) {
      after();
    }
    return {recorder_.stop().value(), std::move(truth)};
  }

 private:
  struct Member {
    std::optional<ActorId> id;
    Sample sample;
    Vec3 velocity;
    std::map<std::string, Screen::Held> tracks;
  };

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool one_in(int times) { return below(times) == 0; }
  double around(double size) { return (below(20'001) - 10'000) * size / 10'000; }

  void cut(BlockPos anchor) {
    recorder_.cut_to(anchor);
    now_.anchor = anchor;
    now_.blocks.clear();
    originals_.clear();
  }

  void move(std::size_t index, Member& member) {
    Sample& sample = member.sample;
    Vec3& velocity = member.velocity;
    if (index % 4 == 0) {  // Runs and jumps.
      const double lift = sample.flags.on_ground ? 0.42 * below(2) : (velocity.y - 0.08) * 0.98;
      velocity = {velocity.x * 0.546 + 0.1, lift, velocity.z * 0.546};
    } else if (index % 4 == 1) {  // Glides.
      velocity = velocity + Vec3{around(0.01), around(0.01), around(0.01)};
    } else {  // Moves in fits, or never.
      velocity = index % 4 == 2 && one_in(3) ? Vec3{around(1), 0, around(1)} : Vec3{};
    }
    sample.position = one_in(200) ? Vec3{around(1e9), around(300), around(1e4)} * 0.9
                                  : sample.position + velocity;
    sample.flags.on_ground = sample.position.y <= 0;
    sample.position.y = std::max(sample.position.y, 0.0);
    sample.yaw += index % 4 == 3 ? 0 : static_cast<float>(around(40));
  }

  void vary(Member& member) {
    Sample& sample = member.sample;
    sample.pitch = static_cast<float>(around(90));
    sample.head_yaw = one_in(2) ? std::optional{static_cast<float>(around(700))} : std::nullopt;
    sample.pose = static_cast<Pose>(below(7));
    sample.flags = {one_in(2), one_in(2), one_in(2), one_in(2), one_in(2), one_in(2), one_in(2)};
    sample.health = static_cast<float>(around(20));
    sample.presence = one_in(5) ? static_cast<Presence>(1 + below(2)) : Presence::alive;

    const std::string track{tracks::equipment[static_cast<std::size_t>(below(3))]};
    const std::string item = "item" + std::to_string(below(4));
    const double number = around(3);
    const std::array<std::pair<Value<ActorId>, Screen::Held>, 3> values{
        {{{}, {}}, {item, item}, {number, number}}};
    const auto& [value, held] = values[static_cast<std::size_t>(below(3))];
    feed_.set(*member.id, track, value);
    member.tracks[track] = held;
    feed_.mark({.kind = one_in(2) ? marks::swing : "own",
                .actor = member.id,
                .place = Vec3{around(50), 1, 2},
                .numbers = {number, 7},
                .text = item});
  }

  void act(std::size_t index) {
    Member& member = cast_[index];
    const std::string name = "a" + std::to_string(index);
    if (member.id && one_in(150)) {
      feed_.remove(*std::exchange(member.id, std::nullopt));
      member.tracks.clear();
    } else if (member.id) {
      move(index, member);
      if (one_in(15)) {
        vary(member);
      }
      feed_.update(*member.id, member.sample);
    } else if (one_in(5)) {
      member.id = feed_.add(index % 3 == 0 ? entity("zombie", name) : player(name), member.sample);
    }

    const bool there = member.id && member.sample.presence == Presence::alive;
    now_.bodies.erase(name);
    std::erase_if(now_.tracks, [&](const auto& track) { return track.first.first == name; });
    if (there) {
      now_.bodies[name] = member.sample;
      for (const auto& [track, held] : member.tracks) {
        if (held != Screen::Held{}) {
          now_.tracks[{name, track}] = held;
        }
      }
    }
  }

  void change_blocks() {
    while (one_in(2)) {
      const BlockPos place{below(4), 64 + below(2), below(3)};
      const std::string became = "block" + std::to_string(below(3));
      const std::string was{*feed_.block_at(place)};
      originals_.try_emplace(place, was);
      now_.blocks[place] = became;
      feed_.block(place, became, was);
      if (one_in(2)) {
        recorder_.block(place, became, was);
      }
    }
    if (one_in(100)) {
      recorder_.reset();
      for (const auto& [place, original] : originals_) {
        feed_.block(place, original, *feed_.block_at(place));
        now_.blocks[place] = original;
      }
    }
  }

  std::mt19937 random_;
  BlockPos anchor_{10, 64, -20};
  Feed feed_;
  Recorder recorder_{feed_, anchor_};
  std::vector<Member> cast_;
  std::map<BlockPos, std::string> originals_;
  Screen::State now_;
};

}  // namespace

Actor entity(const std::string& kind, const std::string& name) {
  Actor actor{.kind = kind, .name = name};
  std::copy_n(name.begin(), std::min(name.size(), actor.uuid.bytes.size()),
              actor.uuid.bytes.begin());
  return actor;
}

Actor player(const std::string& name) {
  return entity("minecraft:player", name);
}

Replay walk(int ticks, const std::function<void(Feed&, Recorder&, ActorId, int)>& each,
            int tick_rate) {
  Feed feed{tick_rate};
  Recorder recorder = feed.record({});
  const ActorId ann = feed.add(player("Ann"), at(0));
  recorder.follow(ann);
  for (int n = 0; n < ticks; ++n) {
    feed.update(ann, at(n));
    if (each) {
      each(feed, recorder, ann, n);
    }
    sure(feed.commit(Tick{100 + n}));
  }
  return recorder.stop().value();
}

RandomGame random_game(std::uint32_t seed, int actors, int ticks,
                       const std::function<void(Recorder&)>& before,
                       const std::function<void()>& after) {
  return RandomPlayer{seed, actors}.play(ticks, before, after);
}

std::vector<Screen::State> play_through(const Replay& replay) {
  Screen screen;
  Playback playback{replay, screen};
  std::vector<Screen::State> states;
  while (std::ssize(states) < replay.ticks()) {
    sure(playback.advance(std::chrono::nanoseconds{std::chrono::seconds{1}} / replay.tick_rate()));
    states.push_back(screen.state);
  }
  return states;
}

}  // namespace afterimage::testing
