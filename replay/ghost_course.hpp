#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <afterimage/result.hpp>

#include "geometry.hpp"
#include "ghost_path.hpp"

namespace afterimage {

/// A ghost's path by place, where `GhostPath` has it by time.
///
/// A teleport to somewhere that the ghost has been is a setback, and what it had done since it was
/// there is a failed attempt. All the rest is the course.
class GhostCourse {
 public:
  /// One of the times that the course comes by a point.
  struct Pass {
    std::size_t node = 0;  ///< The one that its leg ends at.
    double distance = 0;   ///< From the point.
    double along = 0;      ///< Blocks of the course that lead up to it.
    double arrived = 0;    ///< The path's ticks, which differ if the ghost stood there.
    double left = 0;
    Vec3 heading;

    /// How long before `tick` the ghost was there.
    double ticks_before(double tick) const { return tick - std::clamp(tick, arrived, left); }
  };

  /// The lengths are those of `GhostOptions`. Fails if there is no room for both lines.
  static Result<GhostCourse> survey(const GhostPath& path, double tolerance, double margin);

  double tolerance() const { return tolerance_; }

  double first_tick() const { return nodes_.front().arrived; }
  const Pass& start_line() const { return start_line_; }
  const Pass& finish_line() const { return finish_line_; }
  /// From line to line.
  double blocks() const { return finish_line_.along - start_line_.along; }

  /// The share of a step that comes before the finish line, if it goes over. The line runs on for
  /// ever to each side.
  std::optional<double> finish_crossing(Vec3 from, Vec3 to) const;

  /// Whether somebody at `point`, whose place on the course is `pass`, has reached that line.
  bool is_home(Vec3 point, const Pass& pass) const;

  /// Calls `visit(pass)`, in order, for each time that the course comes within `reach` of `point`.
  template <class Visit>
  void each_pass(Vec3 point, double reach, Visit visit) const {
    for (std::size_t box = 0; box < boxes_.size(); ++box) {
      if (distance(boxes_[box], point) > reach) {
        continue;
      }
      const std::size_t end = std::min(nodes_.size(), (box + 1) * nodes_a_box);
      for (std::size_t node = box * nodes_a_box; node < end; ++node) {
        if (const auto pass = nearest_on(node, point); pass && pass->distance <= reach) {
          visit(*pass);
        }
      }
    }
  }

 private:
  struct Node {
    Vec3 at;
    double arrived = 0;
    double left = 0;
    bool joined = false;  // The ghost travelled here from the node before, along a leg.
    bool sent = false;    // It did not, and that was more than a correction of its place.
    double along = 0;
  };

  /// The finish line as a plane.
  struct Post {
    Vec3 at;
    Vec3 ahead;         // Flattened, and of length 1 unless the ghost did not travel there.
    double run_in = 0;  // How far along the course the way up to it starts.
  };

  static constexpr std::size_t nodes_a_box = 64;

  /// A ghost that moves less than this is standing.
  double stillness() const { return tolerance_ / 1000; }

  std::vector<Node> trace(const GhostPath& path) const;
  void trim(std::vector<Node>& nodes, bool head_too) const;
  void go_back_to(Vec3 landing);
  void add(Node node);
  Result<> draw_lines(double margin);
  void draw_finish(std::size_t start, std::size_t finish);

  double past_post(Vec3 point) const;
  double share_of_leg(std::size_t node, Vec3 point) const;
  Pass pass_on(std::size_t node, double share, Vec3 point) const;
  std::optional<Pass> nearest_on(std::size_t node, Vec3 point) const;

  double tolerance_ = 0;
  std::vector<Node> nodes_;
  std::vector<Box> boxes_;  // Around the legs that end at each so many nodes.
  Pass start_line_;
  Pass finish_line_;
  Post post_;
};

}  // namespace afterimage
