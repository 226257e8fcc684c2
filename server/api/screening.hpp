#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/link.hpp"
#include "viewing/programme.hpp"
#include "viewing/ticket.hpp"

namespace afterimage::api {

/// One playback of a plugin's, from the request until its last viewer leaves.
class Screening {
 public:
  static constexpr std::size_t most_viewers = 1024;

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
  /// Somebody whose leaving the plugin has yet to hear of.
  struct Seat {
    Uuid named;   ///< By the plugin, which in front of an offline server has a choice of two.
    Uuid patron;  ///< As in `Patron::uuid`.
  };

  Outcome<> admit(Uuid player);
  Outcome<> join(const std::string& player);
  Outcome<viewing::Viewer*> find_viewer(const std::string& player) const;
  Outcome<> apply(const plugin::Control& control);
  plugin::Response status(const plugin::Control& control = {}) const;
  void obey();
  void report();
  void tell_end();
  void tell(const viewing::Marked& marked);
  void tell(const viewing::Left& left, bool last);

  viewing::Programme* programme_;
  Link* link_;
  Order order_;
  std::optional<Answer> opening_;
  std::optional<viewing::Ticket> ticket_;
  std::vector<Seat> seats_;
  std::deque<std::pair<plugin::Control, Answer>> controls_;
};

}  // namespace afterimage::api
