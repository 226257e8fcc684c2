#pragma once

#include <chrono>

#include <afterimage/result.hpp>

namespace afterimage::catalog {

/// Keeps a thread from spending all its time on something that is slow to fail. After an I/O error
/// that took a second or more to come, attempts give the same error at once, for twice that time.
class Backoff {
 public:
  template <class Action>
  Result<> attempt(Action action) {
    const Clock::time_point start = Clock::now();
    if (start >= resume_) {
      last_ = action();
      const Clock::duration spent = Clock::now() - start;
      if (!last_ && last_.error().code == Errc::io && spent >= std::chrono::seconds{1}) {
        resume_ = Clock::now() + 2 * spent;
      }
    }
    return last_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point resume_;
  Result<> last_;
};

}  // namespace afterimage::catalog
