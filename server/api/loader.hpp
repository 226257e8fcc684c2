#pragma once

#include <functional>
#include <future>
#include <thread>

#include <afterimage/result.hpp>

#include "catalog/work_queue.hpp"
#include "viewing/programme.hpp"

namespace afterimage::api {

/// A thread that makes recordings ready to be watched, which means decoding much of them.
class Loader {
 public:
  using Loaded = Result<viewing::ShowPtr>;

  Loader();
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  /// Finishes what was queued.
  ~Loader();

  /// Fails at once if too many are waiting.
  std::future<Loaded> load(std::function<Loaded()> make);

 private:
  catalog::WorkQueue queue_;
  std::jthread thread_;
};

}  // namespace afterimage::api
