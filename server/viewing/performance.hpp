#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/playback.hpp>

#include "viewing/programme.hpp"
#include "viewing/ticket.hpp"

namespace afterimage::viewing {

class Viewer;

/// One playback of a show, and all who watch it together. They share its time, and each has a
/// camera of their own. They own it between them, so it ends when the last one leaves.
class Performance {
 public:
  /// What its viewers read in place of the usual. See `fill_in`.
  struct Wording {
    std::string title;    ///< On the boss bar.
    std::string caption;  ///< Above the hotbar.
  };

  /// One that is `booked` keeps events for a ticket, whose holder chooses its viewers.
  Performance(ShowPtr show, Placement placement, bool booked = false);
  Performance(const Performance&) = delete;
  Performance& operator=(const Performance&) = delete;
  ~Performance() = default;

  const Show& show() const { return *show_; }
  const Placement& placement() const { return placement_; }
  bool booked() const { return booked_; }
  /// Change it only within `control`, `move` or `adjust`. Its callbacks are the performance's own.
  Playback& playback() { return playback_; }
  const Playback& playback() const { return playback_; }
  Wording& wording() { return wording_; }
  const Wording& wording() const { return wording_; }
  /// In the order in which they came.
  std::span<Viewer* const> viewers() const { return viewers_; }

  /// Runs `change`, and then shows every viewer what it did.
  Result<> control(const std::function<Result<>()>& change);

  // For the controls that viewers press, just before `tick`. A frame is drawn for all of them, so
  // in company they may not ask for as many as they like.
  /// For one that seeks. Fails if too many have in this tick.
  Result<> move(const std::function<Result<>()>& change);
  /// For one that does not. It may be left for `tick` to show.
  Result<> adjust(const std::function<Result<>()>& change);

  /// Brings every screen up to date, and does not move on.
  Result<> draw();
  /// Every 50 ms, before the screens' ticks are ended.
  void tick();
  /// Sends everybody away, so the caller must share in owning it.
  void end(Exit why, const std::string& detail = {});

  std::vector<Event> take_events() { return std::exchange(events_, {}); }

 private:
  friend class Viewer;  // Who comes and goes.

  void admit(Viewer& viewer) { viewers_.push_back(&viewer); }
  void dismiss(Viewer& viewer, Exit why, const std::string& detail);

  bool waits();
  void give_up(const Error& error);
  void notify(Event event);

  ShowPtr show_;
  Placement placement_;
  bool booked_;
  Playback playback_;
  Wording wording_;
  std::vector<Viewer*> viewers_;
  std::vector<Event> events_;

  std::int64_t waited_ = 0;      // Ticks for which its start has been put off for stragglers.
  std::int64_t ticks_over_ = 0;  // On the last frame.
  bool just_moved_ = true;       // This tick's frame has been drawn already.
  bool adjusted_ = false;        // Since the last tick, and not shown.
  int moves_ = 0;                // By its viewers, since the last tick.
};

}  // namespace afterimage::viewing
