#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <utility>

namespace afterimage::api {

/// What is waiting for another thread or for a later tick. An errand is seen through even if the
/// plugin that it is for has gone, so it must own whatever it uses.
class Errands {
 public:
  /// `poll` is called on each tick until it says that it is done.
  void add(std::function<bool()> poll) { polls_.push_back(std::move(poll)); }

  /// The future is held until it is ready, since destroying one sooner may wait.
  template <class T, class Then>
  void await(std::future<T> future, Then then) {
    add([future = std::make_shared<std::future<T>>(std::move(future)), then = std::move(then)] {
      if (future->wait_for(std::chrono::seconds{0}) != std::future_status::ready) {
        return false;
      }
      then(future->get());
      return true;
    });
  }

  /// An errand may add others.
  void tick() {
    for (auto poll = polls_.begin(); poll != polls_.end();) {
      poll = (*poll)() ? polls_.erase(poll) : std::next(poll);
    }
  }

  bool empty() const { return polls_.empty(); }

 private:
  std::list<std::function<bool()>> polls_;
};

}  // namespace afterimage::api
