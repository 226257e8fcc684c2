#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

namespace afterimage::catalog {

/// Two bounded lines of jobs, from any threads to one worker.
class WorkQueue {
 public:
  using Job = std::function<void()>;
  using Clock = std::chrono::steady_clock;

  enum class Line { quick, slow };

  explicit WorkQueue(std::size_t most) : most_{most} {}

  /// False if the line is full.
  [[nodiscard]] bool push(Line line, Job job) {
    const std::scoped_lock lock{mutex_};
    std::deque<Job>& jobs = line == Line::quick ? quick_ : slow_;
    if (jobs.size() >= most_) {
      return false;
    }
    jobs.push_back(std::move(job));
    changed_.notify_one();
    return true;
  }

  /// Every quick job and one slow one, so that neither line starves the other. Empty if there is
  /// none by `deadline`; absent once the queue is closed and has no more.
  std::optional<std::deque<Job>> take(Clock::time_point deadline) {
    std::unique_lock lock{mutex_};
    changed_.wait_until(lock, deadline,
                        [&] { return closed_ || !quick_.empty() || !slow_.empty(); });
    std::deque<Job> jobs = std::exchange(quick_, {});
    if (!slow_.empty()) {
      jobs.push_back(std::move(slow_.front()));
      slow_.pop_front();
    }
    return closed_ && jobs.empty() ? std::nullopt : std::optional{std::move(jobs)};
  }

  void close() {
    const std::scoped_lock lock{mutex_};
    closed_ = true;
    changed_.notify_one();
  }

 private:
  std::size_t most_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> quick_;
  std::deque<Job> slow_;
  bool closed_ = false;
};

}  // namespace afterimage::catalog
