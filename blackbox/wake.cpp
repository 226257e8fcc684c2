#include "wake.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "blend.hpp"
#include "geometry.hpp"

namespace afterimage {
namespace {

/// 64 MiB of them. Past it the oldest stills go, though they are within the cap.
constexpr std::size_t max_bodies_in_wake = std::size_t{1} << 20;

Tick tick_containing(double time) {
  return {static_cast<std::int64_t>(std::floor(time))};
}

Wake::Still::Body still_of(const Rerun::Body& body) {
  if (body.leaving ||
      (body.standing != Standing::alive && body.standing != Standing::hidden_but_alive)) {
    return {};
  }
  const auto track = std::ranges::find(body.tracks, tracks::scale, &Rerun::Track::name);
  const double* scale = track == body.tracks.end() ? nullptr : std::get_if<double>(&track->value);
  return {body.actor, body.motion.frame(), body.generation, body.world,
          scale ? static_cast<float>(scale_from(*scale)) : 1};
}

Sample sample_of(const Wake::Still::Body& body) {
  return to_sample(body.frame, {}, look_steps_of(*body.actor));
}

}  // namespace

bool Wake::catch_up(const Ring& ring) {
  const auto& commits = ring.log().commits;
  if (next_commit_ == commits.end()) {
    return !stills_.empty();
  }

  const double earliest = static_cast<double>(commits[commits.end() - 1].tick.count) -
                          cap_.count() * ring.feed().tick_rate;
  std::size_t oldest = commits.end() - 1;
  while (oldest > ring.first_known() && commits[oldest].tick > tick_containing(earliest)) {
    --oldest;
  }
  while (!stills_.empty() && stills_.front().commit < oldest) {
    drop_oldest();
  }

  // After a long silence it is quicker to start afresh, and the ring may have left no choice.
  const std::size_t start = oldest - std::min(oldest - commits.first(), restating_cycle - 1);
  if (!rerun_ || next_commit_ < start) {
    rerun_.emplace(ring.log(), start);
    next_commit_ = start;
  }
  for (; next_commit_ < commits.end(); ++next_commit_) {
    rerun_->advance_to(commits[next_commit_].tick);
    if (next_commit_ >= oldest) {
      take_still(next_commit_);
    }
  }
  first_ = std::max(earliest, static_cast<double>(stills_.front().tick.count));
  return true;
}

void Wake::take_still(std::size_t commit) {
  bodies_ += rerun_->bodies().size();
  while (bodies_ > max_bodies_in_wake && !stills_.empty()) {
    drop_oldest();
  }
  Still& still = stills_.emplace_back(std::exchange(spare_, {}));
  still.commit = commit;
  still.tick = rerun_->tick();
  still.bodies.resize(rerun_->bodies().size());
  std::ranges::transform(rerun_->bodies(), still.bodies.begin(), still_of);

  for (const auto& [world, mark] : rerun_->marks()) {
    if (is_teleport(mark) && rerun_->find(mark.actor)) {
      still.bodies[mark.actor->slot].teleported = true;
    }
  }
  for (const Rerun::GroundChange& change : rerun_->ground()) {
    if (const auto* block = std::get_if<FeedState::BlockEvent>(&change)) {
      still.ground.emplace_back(FormerBlock{block->world, block->at, std::string{block->was}});
    } else {
      still.ground.emplace_back(std::get<Rerun::SectionChange>(change));
    }
  }
}

void Wake::drop_oldest() {
  spare_ = std::move(stills_.front());
  spare_.ground.clear();
  bodies_ -= spare_.bodies.size();
  stills_.erase(stills_.begin());
}

std::span<const Wake::Still> Wake::after(double tick) const {
  return {std::ranges::upper_bound(stills_, tick_containing(tick), {}, &Still::tick),
          stills_.end()};
}

Wake::Moment Wake::moment(double tick) const {
  const std::span<const Still> later = after(tick);
  const Still* now = &stills_[stills_.size() - later.size() - 1];
  const bool follows = !later.empty() && later.front().tick == tick_containing(tick) + 1;
  return {now, follows ? &later.front() : now, tick - std::floor(tick)};
}

std::optional<Wake::Figure> Wake::Moment::figure(std::uint32_t slot) const {
  if (slot >= now->bodies.size() || now->bodies[slot].actor == nullptr) {
    return std::nullopt;
  }
  const Still::Body& body = now->bodies[slot];
  Figure figure{{slot, body.generation}, body.actor, body.world, body.scale, sample_of(body)};

  const Still::Body& then = next->bodies[slot];  // A rerun's slots only grow.
  if (next != now && then.generation == body.generation && then.world == body.world &&
      !then.teleported) {
    const Sample to = sample_of(then);
    figure.travels = !is_leap(figure.sample.position, to.position, 1);
    figure.sample =
        figure.travels && fraction > 0 ? blend(figure.sample, to, fraction) : figure.sample;
  }
  return figure;
}

std::optional<Wake::Figure> Wake::find(ActorId id, double tick) const {
  const std::optional<Figure> figure = moment(tick).figure(id.slot);
  return figure && figure->id == id ? figure : std::nullopt;
}

std::vector<Wake::Figure> Wake::near(const Capsule& region, double size, WorldId world,
                                     double tick) const {
  const Moment at = moment(tick);
  const Box bounds = bounds_of(region);
  const Millimetres low = to_millimetres(bounds.low, {});
  const Millimetres high = to_millimetres(bounds.high, {});
  // Most are far away, and this rules them out at a fraction of the cost of a blend.
  const auto is_clear_of_bounds = [&](const Still::Body& body, const Still::Body& then) {
    const auto margin = static_cast<std::int64_t>(size * body.scale * 1000) + 2;
    return std::ranges::any_of(std::array{0U, 2U, 1U}, [&](std::size_t axis) {
      const auto [lower, upper] = std::minmax(body.frame.position[axis], then.frame.position[axis]);
      return upper < low[axis] - margin || lower > high[axis] + margin;
    });
  };

  std::vector<Figure> figures;
  for (std::uint32_t slot = 0; slot < at.now->bodies.size(); ++slot) {
    const Still::Body& body = at.now->bodies[slot];
    if (body.actor == nullptr || body.world != world ||
        is_clear_of_bounds(body, at.next->bodies[slot])) {
      continue;
    }
    const Figure figure = *at.figure(slot);
    if (distance(region, figure.sample.position) <= size * figure.scale) {
      figures.push_back(figure);
    }
  }
  return figures;
}

}  // namespace afterimage
