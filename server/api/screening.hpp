#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "api/link.hpp"
#include "viewing/programme.hpp"
#include "viewing/ticket.hpp"

namespace afterimage::api {

/// One playback of a plugin's, from the request until its last viewer leaves. Each viewer has a
/// copy, and each control goes to all. The first who is still watching speaks for the rest.
class Screening {
 public:
  struct Order {
    std::uint32_t handle = 0;
    std::vector<Uuid> viewers;
    viewing::Placement placement;
    std::shared_ptr<void> claim;  ///< Held for as long as it plays.
  };

  /// `programme` and `link` must outlive it.
  Screening(viewing::Programme& programme, Link& link, Order order, Answer answer);

  /// Starts it, once the recording is loaded, and answers the request.
  void open(const Outcome<viewing::ShowPtr>& show);
  /// Any but `stop` waits until it has started.
  void control(const plugin::Control& control, const Answer& answer);
  void stop();

  /// Passes on what has happened.
  void tick();
  bool is_over() const { return !opening_ && seats_.empty(); }

 private:
  struct Seat {
    Uuid viewer;
    viewing::Ticket ticket;
    bool has_untold_end = false;  ///< It ended while another spoke.
  };

  Outcome<viewing::Ticket> book(Uuid viewer);
  Outcome<> apply(const plugin::Control& control, viewing::Viewer& viewer) const;
  plugin::Response status() const;
  void obey();
  void report();
  void catch_up(Seat& first);
  void tell_end();
  void tell(const viewing::Marked& marked);
  void tell(Uuid viewer, const viewing::Left& left, bool last);

  viewing::Programme* programme_;
  Link* link_;
  Order order_;
  std::optional<Answer> opening_;
  viewing::ShowPtr show_;
  std::list<Seat> seats_;
  bool told_end_ = false;  // And the first viewer has been at the end ever since.
  std::deque<std::pair<plugin::Control, Answer>> controls_;
};

}  // namespace afterimage::api
