#pragma once

#include <cstddef>
#include <memory>
#include <set>

#include <afterimage/black_box.hpp>

#include "feed_state.hpp"
#include "history.hpp"
#include "scribe.hpp"

namespace afterimage {

/// The recent past of a feed, within a window of time and a budget of memory.
class Ring {
 public:
  /// `feed` must outlive it.
  explicit Ring(const FeedState& feed) : feed_{&feed}, scribe_{feed, log_} {}
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() = default;

  /// The settings must be in range.
  void configure(const BlackBoxOptions& settings, std::set<Uuid> hidden);

  /// Takes the commit that is under way, and forgets what is more than a window before `needed`.
  void turn(Tick tick, Tick needed);

  /// Shares the log's pages and the feed's ground, and copies neither. Call it between commits.
  /// Null before the first turn.
  std::shared_ptr<const History> history() const;

  /// The log itself, which changes at each turn.
  LogRows<Lent> log() const {
    return {log_.commits.items(), log_.bytes.items(), log_.actors.items(), log_.retired.items()};
  }
  /// The earliest commit at which the log knows everybody. There must have been a turn.
  std::size_t first_known() const { return first_whole(log_.commits.items().first()); }

  const FeedState& feed() const { return *feed_; }
  const BlackBoxOptions& settings() const { return settings_; }
  const std::set<Uuid>& hidden() const { return scribe_.hidden(); }
  BlackBoxUsage usage() const;

 private:
  std::int64_t window() const { return settings_.window.count() * feed_->tick_rate; }
  /// The first commit after which everybody is known, to a reader who starts at `start`.
  std::size_t first_whole(std::size_t start) const;
  /// Of the commits from `commit` on.
  std::size_t bytes_from(std::size_t commit) const;
  void forget_ground_before(std::size_t position);

  const FeedState* feed_;
  BlackBoxOptions settings_;
  LogRows<Strip> log_;
  Scribe scribe_;
  std::size_t last_whole_ = 0;  // The last commit that restated everybody.
  bool over_budget_ = false;
  std::size_t ground_forgotten_ = 0;  // In bytes.
};

}  // namespace afterimage
