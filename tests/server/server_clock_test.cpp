#include "proxy/server_clock.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "testing.hpp"

namespace afterimage::proxy {
namespace {

using namespace std::chrono_literals;

/// A clock that is stepped every 50 ms.
struct Bench {
  /// Lets time pass, and then reports an age, if there is one.
  void wait(std::chrono::milliseconds time, std::optional<std::int64_t> age = {}) {
    const ServerClock::Time end = now + time;
    for (; next_step <= end; next_step += 50ms) {
      if (const std::optional<Tick> tick = clock.step(next_step)) {
        REQUIRE(tick->count > last());
        skips += tick->count - last() - 1;
        ticks.push_back(tick->count);
      } else {
        ++holds;
      }
    }
    now = end;
    if (age) {
      clock.hear(*age, now);
    }
  }

  std::int64_t last() const { return ticks.empty() ? 0 : ticks.back(); }

  ServerClock::Time now;
  ServerClock::Time next_step = now + 50ms;
  ServerClock clock{now};
  std::vector<std::int64_t> ticks;
  std::int64_t skips = 0;
  int holds = 0;
};

TEST_CASE("the clock takes one tick a step from a healthy server, whatever the jitter") {
  Bench bench;
  for (int lap = 0; lap < 60; ++lap) {
    bench.wait(lap % 2 == 0 ? 1020ms : 980ms, 5000 + 20 * lap);
  }
  CHECK(bench.last() == 1200);
  CHECK(bench.skips == 0);
  CHECK(bench.holds == 0);
  CHECK(bench.clock.tps() == 20.4);
}

TEST_CASE("the clock waits out a freeze, and is at the server's tick after it") {
  Bench bench;
  bench.wait(1s, 100);
  bench.wait(1s, 120);
  const std::int64_t before = bench.last();
  bench.wait(4s, 140);
  CHECK(bench.last() - before <= 21);
  CHECK(bench.clock.tps() == 5);

  bench.wait(1s, 160);
  CHECK(std::abs(bench.last() - before - 40) <= 1);
  CHECK(bench.skips == 0);
}

TEST_CASE("the clock spreads its ticks over the time that a slow server takes") {
  Bench bench;
  for (int lap = 0; lap < 5; ++lap) {
    bench.wait(2s, 20 * lap);
  }
  const std::int64_t before = bench.last();
  bench.wait(1s);
  CHECK(std::abs(bench.last() - before - 10) <= 1);
  bench.wait(1s, 100);
  CHECK(std::abs(bench.last() - before - 20) <= 1);
  CHECK(bench.clock.tps() == 10);
}

TEST_CASE("the clock catches up with a server that hurries") {
  Bench bench;
  bench.wait(1s, 100);
  bench.wait(1s, 120);
  const std::int64_t before = bench.last();
  bench.wait(250ms, 140);
  bench.wait(50ms);
  CHECK(bench.last() - before == 21);
}

TEST_CASE("the clock is not thrown by repeats, or by worlds of other ages") {
  Bench bench;
  for (int lap = 0; lap < 10; ++lap) {
    bench.wait(1s, 9000 + 20 * lap);
    for (const int age : {9000, 40, 70'000}) {
      bench.wait(0s, age + 20 * lap);
    }
  }
  CHECK(bench.last() == 200);
  CHECK(bench.skips + bench.holds == 0);
  CHECK(bench.clock.tps() == 20);
}

TEST_CASE("the clock runs by itself if the server's age stands still") {
  Bench bench;
  for (int lap = 0; lap < 10; ++lap) {
    bench.wait(1s, 0);
  }
  CHECK(bench.last() == 200);
  CHECK_FALSE(bench.clock.tps());
}

TEST_CASE("the clock runs on if the reports stop") {
  Bench bench;
  bench.wait(1s, 100);
  bench.wait(1s, 120);
  bench.wait(11s);
  const std::int64_t before = bench.last();
  bench.wait(1s);
  CHECK(bench.last() - before == 20);
  CHECK_FALSE(bench.clock.tps());
}

}  // namespace
}  // namespace afterimage::proxy
