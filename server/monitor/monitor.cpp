#include "monitor/monitor.hpp"

#include <atomic>
#include <ctime>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "monitor/exchange.hpp"
#include "monitor/metrics.hpp"

namespace afterimage::monitor {
namespace {

using namespace std::chrono_literals;
using net::Clock;

/// The rest wait in the kernel's queue, where they take none of the descriptors that players need.
constexpr std::size_t max_exchanges = 8;

double thread_cpu_seconds() {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

class HttpMonitor final : public Monitor {
 public:
  HttpMonitor(const Vitals& vitals, const TickTimes& ticks, Clock::duration patience)
      : vitals_{&vitals}, ticks_{&ticks}, patience_{patience} {}

  Result<> start(const Address& address) {
    return loop_.listen(address).and_then([this](net::Listener&& listener) {
      listener_ = std::move(listener);
      return parse_address(listener_->address()).map([this](Address&& bound) {
        address_ = std::move(bound);
        thread_ = std::jthread{[this](const std::stop_token& stop) { serve(stop); }};
      });
    });
  }

  const Address& address() const override { return address_; }

  void tick() override {
    ticked_at_ = Clock::now();
    if (const std::unique_lock lock{mutex_, std::try_to_lock}; lock) {
      readings_ = {*vitals_, *ticks_, thread_cpu_seconds()};
    }
  }

  void close() override { closing_ = true; }
  bool closed() const override { return closing_; }

 private:
  void serve(const std::stop_token& stop) {
    listener_->accept(max_exchanges, [this](net::Socket socket) {
      exchanges_.emplace_back(std::move(socket), std::bind_front(&HttpMonitor::answer, this));
    });
    const auto sweep = [&] {
      exchanges_.remove_if([](const Exchange& exchange) { return exchange.ended(); });
      return !stop.stop_requested();
    };
    loop_.run(period, sweep, [] {});
  }

  Answer answer(std::string_view path) {
    if (path == "/metrics") {
      const std::scoped_lock lock{mutex_};
      return {.body = exposition(readings_), .type = "text/plain; version=0.0.4"};
    }
    if (path != "/health") {
      return {"404 Not Found"};
    }
    const bool is_stuck = Clock::now() - ticked_at_.load() > patience_;
    if (is_stuck || closing_) {
      return {"503 Service Unavailable", is_stuck ? "stuck\n" : "closing\n"};
    }
    return {.body = "ok\n"};
  }

  const Vitals* vitals_;
  const TickTimes* ticks_;
  Clock::duration patience_;
  Address address_;

  std::mutex mutex_;
  Readings readings_;
  std::atomic<Clock::time_point> ticked_at_ = Clock::now();
  std::atomic<bool> closing_ = false;

  net::Loop loop_;
  std::optional<net::Listener> listener_;
  std::list<Exchange> exchanges_;
  std::jthread thread_;  // Last, so that it is joined while the rest is still there.
};

}  // namespace

Result<std::unique_ptr<Monitor>> Monitor::open(const Address& address, const Vitals& vitals,
                                               const TickTimes& ticks,
                                               std::chrono::milliseconds patience) {
  auto monitor = std::make_unique<HttpMonitor>(vitals, ticks, patience);
  if (!monitor->start(address)) {
    return fail(Errc::io, "cannot serve metrics on " + address.to_string() +
                              ": it is taken, or is not an address of this host");
  }
  return monitor;
}

}  // namespace afterimage::monitor
