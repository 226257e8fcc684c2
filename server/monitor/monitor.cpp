#include "monitor/monitor.hpp"

#include <atomic>
#include <ctime>
#include <mutex>
#include <thread>

#include <httplib.h>

#include "monitor/metrics.hpp"

namespace afterimage::monitor {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;
using net::Clock;

/// Callers wait in the kernel's queue, where they take none of the descriptors that players need.
struct OneAtATime final : httplib::TaskQueue {
  void enqueue(std::function<void()> task) override { task(); }
  void shutdown() override {}
};

double thread_cpu_seconds() {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

class HttpMonitor final : public Monitor {
 public:
  HttpMonitor(const Vitals& vitals, const TickTimes& ticks, Clock::duration patience)
      : vitals_{&vitals}, ticks_{&ticks}, patience_{patience} {
    server_.Get("/metrics", [this](const Request&, Response& out) { answer_metrics(out); });
    server_.Get("/health", [this](const Request&, Response& out) { answer_health(out); });
    server_.new_task_queue = [] { return new OneAtATime; };
    server_.set_keep_alive_max_count(1).set_keep_alive_timeout(1);
    server_.set_read_timeout(1s).set_write_timeout(1s).set_payload_max_length(0);
    // By default it would share a port that is taken, and get half of the requests.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
  }
  HttpMonitor(const HttpMonitor&) = delete;
  HttpMonitor& operator=(const HttpMonitor&) = delete;

  ~HttpMonitor() override {
    // It does not hear a stop that comes before it has started.
    while (listening_ && !server_.is_running()) {
      std::this_thread::yield();
    }
    server_.stop();
  }

  bool start(const Address& address) {
    address_ = address;
    if (address.port == 0) {
      address_.port =
          static_cast<std::uint16_t>(std::max(0, server_.bind_to_any_port(address.host)));
    }
    listening_ =
        address.port == 0 ? address_.port != 0 : server_.bind_to_port(address.host, address.port);
    if (!listening_) {
      return false;
    }
    thread_ = std::jthread{[this] {
      server_.listen_after_bind();
      listening_ = false;
    }};
    return true;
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
  void answer_metrics(Response& out) {
    const std::scoped_lock lock{mutex_};
    out.set_content(exposition(readings_), "text/plain; version=0.0.4");
  }

  void answer_health(Response& out) const {
    const bool is_stuck = Clock::now() - ticked_at_.load() > patience_;
    if (is_stuck || closing_) {
      out.status = 503;
      out.set_content(is_stuck ? "stuck\n" : "closing\n", "text/plain");
    } else {
      out.set_content("ok\n", "text/plain");
    }
  }

  const Vitals* vitals_;
  const TickTimes* ticks_;
  Clock::duration patience_;
  Address address_;

  std::mutex mutex_;
  Readings readings_;
  std::atomic<Clock::time_point> ticked_at_ = Clock::now();
  std::atomic<bool> closing_ = false;
  std::atomic<bool> listening_ = false;

  httplib::Server server_;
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
