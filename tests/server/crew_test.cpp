#include "crew.hpp"

#include "monitor/metrics.hpp"
#include "monitor/monitor.hpp"
#include "server/bare_venue.hpp"
#include "server/wires.hpp"

namespace afterimage {
namespace {

using namespace std::chrono_literals;
using testing::must;

/// Takes a number of ticks to close.
class Straggler final : public Service {
 public:
  explicit Straggler(int ticks) : ticks_left_{ticks} {}

  void tick() override { ticks_left_ -= closing_ ? 1 : 0; }
  void close() override { closing_ = true; }
  bool closed() const override { return ticks_left_ <= 0; }

 private:
  int ticks_left_;
  bool closing_ = false;
};

int ticks_to_close(int slowest) {
  testing::BareVenue venue;
  Crew crew{venue};
  crew.add(std::make_unique<Straggler>(0));
  crew.add(std::make_unique<Straggler>(slowest));
  CHECK(crew.tick());
  crew.close();
  int ticks = 1;
  while (crew.tick()) {
    ++ticks;
  }
  return ticks;
}

TEST_CASE("a crew waits for its slowest service to close, for up to ten seconds") {
  CHECK(ticks_to_close(7) == 7);
  CHECK(ticks_to_close(1'000'000) == 200);
}

TEST_CASE("health fails while the loop does not tick, and once it is closing") {
  testing::BareVenue venue;
  const monitor::TickTimes ticks;
  const auto monitor = must(monitor::Monitor::open({"127.0.0.1", 0}, venue.vitals, ticks, 200ms));
  const auto comes_to_say = [&](std::string_view status, std::string_view word, bool ticking) {
    for (const auto deadline = net::Clock::now() + 90s; net::Clock::now() < deadline;) {
      testing::Ear ear{venue.loop, monitor->address().to_string()};
      ear.socket.send(as_bytes("GET /health HTTP/1.1\r\n\r\n"));
      testing::run_until(venue.loop, [&] {
        if (ticking) {
          monitor->tick();
        }
        return ear.closed;
      });
      if (ear.heard.starts_with(status) && ear.heard.ends_with(word)) {
        return true;
      }
    }
    return false;
  };

  CHECK(comes_to_say("HTTP/1.1 503", "stuck\n", false));
  CHECK(comes_to_say("HTTP/1.1 200", "ok\n", true));
  monitor->close();
  CHECK(comes_to_say("HTTP/1.1 503", "closing\n", true));
}

TEST_CASE("each bucket of tick times counts all that took no longer") {
  monitor::Readings readings{.vitals = {.unread_packets = 3}};
  for (const auto took : {1ms, 2ms, 50ms, 2000ms}) {
    readings.ticks.add(took);
  }
  const std::string text = exposition(readings);
  for (const char* line :
       {"{le=\"0.001\"} 1\n", "{le=\"0.025\"} 2\n", "{le=\"0.05\"} 3\n", "{le=\"1\"} 3\n",
        "{le=\"+Inf\"} 4\n", "_sum 2.053\n", "_count 4\n", "# TYPE afterimage_viewers gauge\n",
        "unread_packets_total counter\nafterimage_unread_packets_total 3\n"}) {
    CAPTURE(line, text);
    CHECK(text.find(line) != std::string::npos);
  }
}

}  // namespace
}  // namespace afterimage
