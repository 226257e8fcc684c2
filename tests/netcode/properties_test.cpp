#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include <afterimage/receiver.hpp>
#include <afterimage/replicator.hpp>

#include "testing.hpp"

using namespace afterimage;
using namespace afterimage::testing;
using namespace std::chrono_literals;

namespace {

using Datagram = std::vector<std::uint8_t>;
using Census = std::map<ActorId, Sample>;

class Luck {
 public:
  explicit Luck(unsigned seed) : engine_{seed} {}

  int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }
  bool one_in(int times) { return below(times) == 0; }

 private:
  std::mt19937 engine_;
};

/// Actors who come, go, rest, leap and change. All that they do is in whole steps, so it should
/// arrive exactly.
class Crowd {
 public:
  explicit Crowd(Luck& luck) : luck_{&luck} {}

  void stir() {
    if (samples_.size() < 25 && luck_->one_in(3)) {
      const Sample sample{.position = {somewhere(), 0, 0}};
      samples_[feed.add({.kind = "bot"}, sample)] = sample;
    }
    for (auto& [id, sample] : samples_) {
      // Each rests for half of the time.
      if ((stirs_ + id.generation * 7) / 20 % 2 == 0) {
        change(sample);
        feed.update(id, sample);
      }
    }
    if (!samples_.empty() && luck_->one_in(8)) {
      const auto leaver =
          std::next(samples_.begin(), luck_->below(static_cast<int>(samples_.size())));
      feed.remove(leaver->first);
      samples_.erase(leaver);
    }
    ++stirs_;
  }

  Census within(double range) const {
    Census census = samples_;
    std::erase_if(census, [range](const auto& actor) {
      const Sample& sample = actor.second;
      return sample.presence != Presence::alive ||
             std::hypot(sample.position.x, sample.position.y, sample.position.z) > range;
    });
    return census;
  }

  Feed feed{64};
  ActorId viewer = feed.add({}, {.presence = Presence::spectating});

 private:
  double somewhere() { return luck_->below(1200) - 600; }
  double step() { return (luck_->below(9) - 4) / 8.0; }
  float angle() { return static_cast<float>(luck_->below(64) - 32) * 5.625F; }

  void change(Sample& sample) {
    sample.position = sample.position + Vec3{step(), step(), step()};
    sample.yaw = angle();
    if (luck_->one_in(10)) {
      sample.pitch = angle();
      sample.pose = static_cast<Pose>(luck_->below(7));
      sample.flags.burning = luck_->one_in(2);
      sample.health = static_cast<float>(luck_->below(100)) / 3;
      sample.presence = luck_->one_in(6) ? Presence::dead : Presence::alive;
    }
    const float head = angle();
    sample.head_yaw = head != sample.yaw && luck_->one_in(5) ? std::optional{head} : std::nullopt;
    if (luck_->one_in(60)) {
      sample.position.x = somewhere();
    }
  }

  Luck* luck_;
  Census samples_;
  std::uint32_t stirs_ = 0;
};

/// Loses a quarter of what it is given, repeats some, and delays each by up to 20 ticks more.
class BadLine {
 public:
  BadLine(Luck& luck, int lag) : luck_{&luck}, lag_{lag} {}

  /// Whether it will arrive.
  bool send(Tick now, std::span<const std::uint8_t> bytes) {
    const int copies = luck_->one_in(4) ? 0 : 1 + luck_->below(2);
    for (int i = 0; i < copies; ++i) {
      flying_.emplace(now + lag_ + luck_->below(21), Datagram{bytes.begin(), bytes.end()});
    }
    return copies > 0;
  }

  template <class Take>
  void deliver(Tick now, Take take) {
    while (!flying_.empty() && flying_.begin()->first <= now) {
      must(take(flying_.extract(flying_.begin()).mapped()));
    }
  }

 private:
  Luck* luck_;
  int lag_;
  std::multimap<Tick, Datagram> flying_;
};

constexpr std::chrono::nanoseconds a_tick = 15'625us;

Census census_of(std::span<const Replica> replicas) {
  Census census;
  for (const Replica& replica : replicas) {
    census[replica.id] = replica.sample;
  }
  return census;
}

}  // namespace

TEST_CASE("through loss, repeats and reordering, each snapshot that arrives is shown exactly") {
  const unsigned seed = GENERATE(range(0U, 8U));
  CAPTURE(seed);
  Luck luck{seed};
  Crowd crowd{luck};
  // With no slew, the client's time stays on whole ticks.
  Replicator replicator{crowd.feed, crowd.viewer, {.full_rate_range = 500, .budget = 9999}};
  Receiver receiver{64, {.delay = 500ms, .slew = 0}};
  BadLine down{luck, luck.below(30)};
  BadLine up{luck, luck.below(30)};

  std::map<double, Census> sent;
  int compared = 0;
  for (Tick now{-100}; now.count < 500; ++now) {
    crowd.stir();
    must(crowd.feed.commit(now));
    if (down.send(now, replicator.snapshot())) {
      sent[static_cast<double>(now.count)] = crowd.within(500);
    }
    down.deliver(now, [&](const Datagram& bytes) { return receiver.receive(bytes); });
    // For a while no acknowledgement gets through, so that the baselines go stale.
    if (now.count < 150 || now.count > 280) {
      up.send(now, receiver.acknowledgement());
    }
    up.deliver(now, [&](const Datagram& bytes) { return replicator.acknowledge(bytes); });

    const Census shown = census_of(receiver.advance(a_tick));
    if (const auto truth = sent.find(receiver.time().value_or(0.5)); truth != sent.end()) {
      CAPTURE(now.count);
      REQUIRE(shown == truth->second);
      ++compared;
    }
  }
  CHECK(compared > 350);
}

TEST_CASE("whatever the budget and the rates, a client catches up with a game that stops") {
  const unsigned seed = GENERATE(range(0U, 8U));
  CAPTURE(seed);
  Luck luck{seed};
  Crowd crowd{luck};
  Replicator replicator{crowd.feed, crowd.viewer, {.budget = 128}};
  Receiver receiver{64};
  BadLine down{luck, luck.below(10)};
  BadLine up{luck, luck.below(10)};
  const int interval = 1 + luck.below(3);

  std::size_t last_size = 0;
  for (Tick now; now.count < 600; ++now) {
    if (now.count < 300) {
      crowd.stir();
    }
    must(crowd.feed.commit(now));
    if (now.count % interval == 0) {
      const auto snapshot = replicator.snapshot();
      last_size = snapshot.size();
      REQUIRE(last_size <= 128);
      down.send(now, snapshot);
    }
    down.deliver(now, [&](const Datagram& bytes) { return receiver.receive(bytes); });
    up.send(now, receiver.acknowledgement());
    up.deliver(now, [&](const Datagram& bytes) { return replicator.acknowledge(bytes); });
    receiver.advance(a_tick);
  }
  CHECK(replicator.bandwidth().deferred > 0);
  CHECK(crowd.within(500).size() > 5);
  CHECK(census_of(receiver.advance({})) == crowd.within(500));
  CHECK(last_size == 4);
}

TEST_CASE("a damaged snapshot is refused or gives samples that a feed would take") {
  int refused = 0;
  int shown = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Luck luck{seed};
    Crowd crowd{luck};
    Replicator replicator{crowd.feed, crowd.viewer};
    Receiver receiver{64, {.delay = 20ms}};
    Feed judge;
    const ActorId specimen = judge.add({}, {});

    for (Tick now; now.count < 60; ++now) {
      crowd.stir();
      must(crowd.feed.commit(now));
      const auto snapshot = replicator.snapshot();
      Datagram damaged{snapshot.begin(), snapshot.end()};
      for (int i = luck.below(3); i > 0; --i) {
        damaged[static_cast<std::size_t>(luck.below(static_cast<int>(damaged.size())))] =
            static_cast<std::uint8_t>(luck.below(256));
      }
      refused += receiver.receive(damaged) ? 0 : 1;
      refused += replicator.acknowledge(receiver.acknowledgement()) ? 0 : 1;
      for (const Replica& replica : receiver.advance(a_tick)) {
        judge.update(specimen, replica.sample);
        ++shown;
      }
      must(judge.commit(now));
    }
  }
  CHECK(refused > 1000);
  CHECK(shown > 1000);
}
