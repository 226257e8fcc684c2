#pragma once

#include <future>
#include <memory>
#include <thread>
#include <type_traits>
#include <utility>

#include <afterimage/result.hpp>

#include "catalog/work_queue.hpp"

namespace afterimage::viewing {

/// A thread that makes recordings ready to be watched or raced, which means decoding much of them.
class Loader {
 public:
  Loader();
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  /// Finishes what was queued.
  ~Loader();

  /// `make()` gives a `Result`, and must own what it uses. Fails at once if too many are waiting.
  template <class Make>
  std::future<std::invoke_result_t<Make>> load(Make make) {
    const auto promise = std::make_shared<std::promise<std::invoke_result_t<Make>>>();
    auto loaded = promise->get_future();
    if (!queue_.push(catalog::WorkQueue::Line::slow,
                     [promise, make = std::move(make)] { promise->set_value(make()); })) {
      promise->set_value(fail(Errc::limit, "256 recordings are already waiting to be played"));
    }
    return loaded;
  }

 private:
  catalog::WorkQueue queue_;
  std::jthread thread_;
};

}  // namespace afterimage::viewing
