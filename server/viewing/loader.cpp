#include "viewing/loader.hpp"

#include <chrono>
#include <functional>

namespace afterimage::viewing {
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

}  // namespace afterimage::viewing
