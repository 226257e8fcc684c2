#include "ghost_course.hpp"

#include <cmath>
#include <iterator>
#include <utility>

namespace afterimage {
namespace {

/// Each costs a search of the course so far. Later teleports are taken to lead onwards.
constexpr std::size_t most_setbacks = 1024;

/// Two runners jump at different places, so height says little of how far along either is.
Vec3 flattened(Vec3 way) {
  return {way.x, way.y / 4, way.z};
}

/// The node at which a ghost gets further than `margin` from the first, for the last time before it
/// is well away. So a step back for a run-up is not a start.
template <class Iterator>
Iterator first_past(double margin, const Iterator& first, const Iterator& end) {
  Iterator line = first;
  for (Iterator node = first; node != end && length(node->at - first->at) <= 4 * margin; ++node) {
    line = length(node->at - first->at) <= margin ? std::next(node) : line;
  }
  return line;
}

}  // namespace

Result<GhostCourse> GhostCourse::survey(const GhostPath& path, double tolerance, double margin) {
  GhostCourse course;
  course.tolerance_ = tolerance;
  std::vector<Node> nodes = course.trace(path);
  course.trim(nodes, margin > 0);

  std::size_t teleports = 0;
  for (const Node& node : nodes) {
    if (!node.joined && teleports++ <= most_setbacks) {
      course.go_back_to(node.at);
    }
    course.add(node);
  }
  return course.draw_lines(margin).map([&] { return std::move(course); });
}

std::vector<GhostCourse::Node> GhostCourse::trace(const GhostPath& path) const {
  std::vector<Node> nodes;
  std::uint32_t stretch = 0;
  for (const GhostPath::Waypoint& waypoint : path.waypoints()) {
    const bool joined = std::exchange(stretch, waypoint.stretch) == waypoint.stretch;
    if (!waypoint.sample) {
      continue;
    }
    const auto tick = static_cast<double>(&waypoint - path.waypoints().data());
    const Vec3 at = waypoint.sample->position;
    const double step = nodes.empty() ? tolerance_ : length(at - nodes.back().at);
    if (joined && step < stillness()) {
      nodes.back().left = tick;
    } else {
      nodes.push_back({at, tick, tick, joined, !joined && step > tolerance_ / 2});
    }
  }
  return nodes;
}

/// A recording often goes on until its runner has been sent back to the lobby, or begins there.
void GhostCourse::trim(std::vector<Node>& nodes, bool head_too) const {
  const auto is_idle = [this](auto first, auto end) {
    return std::all_of(first, end, [&](const Node& node) {
      return length(node.at - first->at) <= 2 * tolerance_;
    });
  };
  const auto tail =
      std::prev(std::ranges::find(nodes.rbegin(), nodes.rend(), true, &Node::sent).base());
  if (tail != nodes.begin() && is_idle(tail, nodes.end())) {
    nodes.erase(tail, nodes.end());
  }
  const auto body = std::ranges::find(std::next(nodes.begin()), nodes.end(), true, &Node::sent);
  if (head_too && body != nodes.end() && is_idle(nodes.begin(), body)) {
    nodes.erase(nodes.begin(), body);
  }
}

/// Forgets all since the ghost was last there, of the times that it was about as near as any.
void GhostCourse::go_back_to(Vec3 landing) {
  std::size_t kept = nodes_.size();
  double least = tolerance_;
  each_pass(landing, tolerance_, [&](const Pass& pass) {
    least = std::min(least, pass.distance);
    kept = pass.distance <= least + tolerance_ / 4 ? pass.node + 1 : kept;
  });
  nodes_.resize(kept);
  boxes_.resize((kept + nodes_a_box - 1) / nodes_a_box);
}

void GhostCourse::add(Node node) {
  const Vec3 at = node.at;
  const Vec3 from = node.joined ? nodes_.back().at : at;
  if (nodes_.size() % nodes_a_box == 0) {
    boxes_.push_back({from, from});
  }
  auto& [low, high] = boxes_.back();
  low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
  high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};

  node.along = nodes_.empty() ? 0 : nodes_.back().along + length(at - from);
  nodes_.push_back(node);
}

Result<> GhostCourse::draw_lines(double margin) {
  auto start = nodes_.begin();
  auto finish = std::prev(nodes_.end());
  if (margin > 0) {
    start = first_past(margin, nodes_.begin(), nodes_.end());
    finish = first_past(margin, nodes_.rbegin(), nodes_.rend()).base();
    if (start >= finish) {
      return fail(Errc::invalid, "the run is too short to have a start and a finish");
    }
  }
  start_line_ = pass_on(static_cast<std::size_t>(start - nodes_.begin()), 1, start->at);
  draw_finish(start_line_.node, static_cast<std::size_t>(finish - nodes_.begin()));
  return {};
}

/// A run may end in a shuffle to any side. So the line lies square to the way that the ghost came,
/// and the ghost reaches it when it first gets as far.
void GhostCourse::draw_finish(std::size_t start, std::size_t finish) {
  const Vec3 end = nodes_[finish].at;
  std::size_t node = finish;
  while (node > start && nodes_[node].joined && length(end - nodes_[node].at) <= tolerance_ / 2) {
    --node;
  }
  const Vec3 way = flattened(end - nodes_[node].at);
  post_ = {end, way == Vec3{} ? way : way * (1 / length(way)), nodes_[node].along};
  while (past_post(nodes_[node].at) < 0) {
    ++node;
  }
  post_.at = nodes_[node].at;
  finish_line_ = pass_on(node, 1, post_.at);
}

double GhostCourse::past_post(Vec3 point) const {
  return dot(flattened(point - post_.at), post_.ahead);
}

std::optional<double> GhostCourse::finish_crossing(Vec3 from, Vec3 to) const {
  const double before = past_post(from);
  const double after = past_post(to);
  return before < 0 && after > 0 ? std::optional{before / (before - after)} : std::nullopt;
}

bool GhostCourse::is_home(Vec3 point, const Pass& pass) const {
  return pass.along >= post_.run_in && pass.distance <= tolerance_ &&
         past_post(point) >= -stillness();
}

/// From 0 to 1 if the point is beside the leg.
double GhostCourse::share_of_leg(std::size_t node, Vec3 point) const {
  if (!nodes_[node].joined) {
    return 1;
  }
  const Vec3 from = nodes_[node - 1].at;
  const Vec3 leg = flattened(nodes_[node].at - from);
  return dot(flattened(point - from), leg) / dot(leg, leg);
}

GhostCourse::Pass GhostCourse::pass_on(std::size_t node, double share, Vec3 point) const {
  const Node& to = nodes_[node];
  const Node& from = to.joined ? nodes_[node - 1] : to;
  const Vec3 leg = to.at - from.at;
  const Vec3 place = from.at + leg * share;
  const double tick = std::lerp(from.left, to.arrived, share);
  Pass pass{node, length(point - place), std::lerp(from.along, to.along, share), tick, tick, leg};
  for (const Node* end : {&from, &to}) {
    if (end->left > end->arrived && length(place - end->at) < stillness()) {
      pass.arrived = end->arrived;
      pass.left = end->left;
    }
  }
  return pass;
}

/// Absent unless this leg is nearer to the point than the course is just before and after.
std::optional<GhostCourse::Pass> GhostCourse::nearest_on(std::size_t node, Vec3 point) const {
  const double share = share_of_leg(node, point);
  const bool goes_on = node + 1 < nodes_.size() && nodes_[node + 1].joined;
  if (share <= 0 || (share >= 1 && goes_on && share_of_leg(node + 1, point) > 0)) {
    return std::nullopt;
  }
  return pass_on(node, std::min(share, 1.0), point);
}

}  // namespace afterimage
