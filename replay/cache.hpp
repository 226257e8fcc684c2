#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <afterimage/result.hpp>

namespace afterimage {

/// Numbered values that are costly to make. It keeps the newest, up to a budget of bytes, and finds
/// any other that somebody still holds, so viewers at the same tick never decode it twice.
template <class T>
class Cache {
 public:
  using Pointer = std::shared_ptr<const T>;

  Cache(std::size_t count, std::size_t budget) : known_(count), budget_{budget} {}

  /// `make()` gives a `Result<Pointer>`, and `T::memory()` its size. Any thread may call.
  template <class Make>
  Result<Pointer> get(std::size_t index, Make make) {
    const std::scoped_lock lock{mutex_};
    if (Pointer value = known_[index].lock()) {
      return value;
    }
    Result<Pointer> made = make();
    if (made) {
      known_[index] = *made;
      keep(*made);
    }
    return made;
  }

 private:
  void keep(Pointer value) {
    kept_bytes_ += value->memory();
    kept_.push_back(std::move(value));
    while (kept_bytes_ > budget_ && kept_.size() > 1) {
      kept_bytes_ -= kept_.front()->memory();
      kept_.pop_front();
    }
  }

  std::mutex mutex_;
  std::vector<std::weak_ptr<const T>> known_;
  std::deque<Pointer> kept_;
  std::size_t kept_bytes_ = 0;
  std::size_t budget_;
};

}  // namespace afterimage
