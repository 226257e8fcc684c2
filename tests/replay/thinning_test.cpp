#include <algorithm>
#include <cmath>
#include <random>

#include "geometry.hpp"
#include "reel.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

/// Stands, curves, spins, shakes and leaps, each for a while.
std::vector<Sample> wander(std::mt19937& random, int ticks) {
  const auto within = [&](double most) {
    return std::uniform_real_distribution{-most, most}(random);
  };
  const auto anywhere = [&](double most) { return Vec3{within(most), within(most), within(most)}; };
  std::vector<Sample> samples;
  Sample sample{.position = anywhere(1e6)};
  while (std::ssize(samples) < ticks) {
    const double vigour = std::array{0.0, 0.01, 0.3, 1.0}[random() % 4];
    const double shake = random() % 5 == 0 ? vigour : 0;
    const Vec3 pull = anywhere(vigour / 50);
    const auto spin = static_cast<float>(within(vigour * 170));
    Vec3 velocity = anywhere(vigour);
    sample.position = sample.position + anywhere(random() % 10 == 0 ? 5000 : 0);
    for (auto n = random() % 60; n > 0; --n) {
      velocity = velocity + pull;
      sample.position = sample.position + velocity + anywhere(shake);
      sample.yaw = std::remainder(sample.yaw + spin, 720.0F);
      sample.pitch = static_cast<float>(std::sin(velocity.y) * 90);
      sample.head_yaw = shake > 0 ? std::optional{static_cast<float>(within(180))} : std::nullopt;
      samples.push_back(sample);
    }
  }
  samples.resize(static_cast<std::size_t>(ticks));
  return samples;
}

Replay recording_of(const std::vector<Sample>& samples, const RecorderOptions& options) {
  Feed feed;
  Recorder recorder{feed, {}, options};
  const ActorId ann = feed.add(player("Ann"), {});
  recorder.follow(ann);
  for (Tick tick; const Sample& sample : samples) {
    feed.update(ann, sample);
    must(feed.commit(tick));
    ++tick;
  }
  return must(recorder.stop());
}

TEST_CASE("thinning stays within its tolerance, and uses most of it") {
  const auto [blocks, degrees] =
      GENERATE(table<double, double>({{0.003, 0.2}, {0.05, 1}, {0.7, 9}, {16, 45}}));
  std::mt19937 random{static_cast<std::uint32_t>(blocks * 1000)};
  const std::vector<Sample> samples = wander(random, 11'000);
  const Replay replay =
      recording_of(samples, {.position_tolerance = blocks, .angle_tolerance = degrees});
  REQUIRE(Reel::of(replay).contents().segments.size() > 1);

  double furthest = 0;
  double widest = 0;
  for (Tick tick; const Sample& fed : samples) {
    const Sample read = *must(replay.sample(ActorIndex{0}, tick));
    furthest = std::max(furthest, length(read.position - fed.position));
    for (const float error : {read.yaw - fed.yaw, read.pitch - fed.pitch,
                              read.head_yaw.value_or(read.yaw) - fed.head_yaw.value_or(fed.yaw)}) {
      widest = std::max(widest, std::abs(std::remainder(error, 360.0)));
    }
    ++tick;
  }
  CHECK((blocks / 2 < furthest && furthest <= blocks));
  CHECK((degrees / 2 < widest && widest <= degrees));
}

TEST_CASE("thinning a curve leaves few numbers that are not zero") {
  std::vector<Sample> circle(2000);
  for (double turn = 0; Sample & sample : circle) {
    turn += 0.01;
    sample.position = {20 * std::sin(turn), 0, 20 * std::cos(turn)};
  }
  const auto cost = [&](double tolerance) {
    const Bytes bytes = must(
        Reel::of(recording_of(circle, {.position_tolerance = tolerance})).archive().segment(0));
    return std::ranges::count_if(bytes, [](std::uint8_t byte) { return byte != 0; });
  };
  CHECK(cost(0.05) * 4 < cost(0));
  CHECK(cost(std::nan("")) == cost(0));
}

}  // namespace
}  // namespace afterimage::testing
