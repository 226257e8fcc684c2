#include "api/loader.hpp"

#include <memory>
#include <utility>

namespace afterimage::api {
namespace {

using catalog::WorkQueue;

constexpr std::size_t max_waiting = 256;

void work_through(WorkQueue& queue) {
  while (const auto jobs = queue.take(WorkQueue::Clock::now() + std::chrono::hours{1})) {
    for (const WorkQueue::Job& job : *jobs) {
      job();
    }
  }
}

}  // namespace

Loader::Loader() : queue_{max_waiting}, thread_{work_through, std::ref(queue_)} {}

Loader::~Loader() {
  queue_.close();
}

std::future<Loader::Loaded> Loader::load(std::function<Loaded()> make) {
  const auto promise = std::make_shared<std::promise<Loaded>>();
  std::future<Loaded> loaded = promise->get_future();
  if (!queue_.push(WorkQueue::Line::slow,
                   [promise, make = std::move(make)] { promise->set_value(make()); })) {
    promise->set_value(fail(Errc::limit, "256 recordings are already waiting to be played"));
  }
  return loaded;
}

}  // namespace afterimage::api
