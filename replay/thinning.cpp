#include "thinning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <vector>

#include "frame.hpp"

namespace afterimage {
namespace {

using Series = std::vector<std::int64_t>;

/// `divisor` is positive.
std::int64_t divide_down(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Moves each value by at most `slack`, onto lines of whole slope. From the end of one line, each
/// value narrows the slopes that would pass near enough to it, and the next line ends before none
/// is left.
void straighten(Series& values, std::int64_t slack) {
  for (std::size_t start = 0; start + 1 < values.size();) {
    std::int64_t least = std::numeric_limits<std::int64_t>::min();
    std::int64_t most = std::numeric_limits<std::int64_t>::max();
    std::int64_t slope = 0;
    std::size_t end = start + 1;
    for (; end < values.size(); ++end) {
      const auto steps = static_cast<std::int64_t>(end - start);
      const std::int64_t rise = values[end] - values[start];
      least = std::max(least, -divide_down(slack - rise, steps));
      most = std::min(most, divide_down(rise + slack, steps));
      if (least > most) {
        break;
      }
      slope = least <= 0 && 0 <= most ? 0 : std::clamp(rise / steps, least, most);
    }
    for (; start + 1 < end; ++start) {
      values[start + 1] = values[start] + slope;
    }
  }
}

/// In whole steps, of which rounding has used half of one already.
std::int64_t slack_in(double steps) {
  return std::max(static_cast<std::int64_t>(std::floor(steps - 0.5)), std::int64_t{0});
}

void thin_axis(std::span<Frame> frames, std::size_t axis, std::int64_t slack, Series& values) {
  values.clear();
  for (const Frame& frame : frames) {
    values.push_back(frame.position[axis]);
  }
  straighten(values, slack);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    frames[i].position[axis] = std::clamp(values[i], -max_millimetres, max_millimetres);
  }
}

void thin_angle(std::span<Frame> frames, std::uint16_t Frame::* angle, int turn, std::int64_t slack,
                Series& values) {
  values.clear();
  std::int64_t unwound = 0;
  for (const Frame& frame : frames) {
    unwound += nearest_turn(frame.*angle - unwound, turn);
    values.push_back(unwound);
  }
  straighten(values, slack);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    frames[i].*angle = static_cast<std::uint16_t>(into_turn(values[i], turn));
  }
}

}  // namespace

void thin(Segment& segment, Tolerance tolerance) {
  const std::int64_t millimetres = slack_in(tolerance.blocks * 1000 / std::numbers::sqrt3);
  Series values;
  for (const Run& run : segment.runs) {
    const auto frames =
        std::span{segment.frames}.subspan(run.offset, static_cast<std::size_t>(run.range.ticks));
    for (std::size_t axis = 0; millimetres > 0 && axis < 3; ++axis) {
      thin_axis(frames, axis, millimetres, values);
    }
    // The head is stored as a turn from the yaw, so it strays just as far.
    if (const std::int64_t steps = slack_in(tolerance.degrees * run.look_steps / 360); steps > 0) {
      thin_angle(frames, &Frame::yaw, run.look_steps, steps, values);
      thin_angle(frames, &Frame::pitch, run.look_steps, steps, values);
    }
  }
}

}  // namespace afterimage
