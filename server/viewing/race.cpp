#include "viewing/race.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "geometry.hpp"
#include "minecraft/live/booth.hpp"
#include "venue.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::int64_t ticks_between_standings = 2;

std::string race_time(Ghost::Seconds time) {
  const std::int64_t hundredths = std::llround(time.count() * 100);
  return fmt::format("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
}

std::string gap_to(std::string_view name, Ghost::Seconds gap) {
  if (std::llround(gap.count() * 100) == 0) {
    return fmt::format("level with {}", name);
  }
  return fmt::format("{:.2f} s {} {}", std::abs(gap.count()),
                     gap.count() > 0 ? "behind" : "ahead of", name);
}

}  // namespace

void Race::Rival::follow(Vec3 racer, bool teleported) {
  if (!at_start()) {
    clock += Service::period;
    ghost.advance(Service::period, racer, teleported);
  }
  if (phase == Phase::running && ghost.finished()) {
    phase = Phase::finished;
  } else if (length(racer - ghost.start().position) <= margin) {
    // A course may come by its own start.
    const bool passing = phase == Phase::running && !teleported && ghost.progress() > 0;
    phase = passing ? Phase::running : Phase::ready;
  } else if (phase == Phase::ready && teleported) {
    phase = Phase::waiting;
  } else if (phase == Phase::ready) {
    phase = Phase::running;
    clock = {};
    ghost.restart();
    ghost.advance({}, racer);
  }
}

std::string Race::Rival::standing(Vec3 racer) const {
  if (phase == Phase::waiting) {
    const double away = length(racer - ghost.start().position);
    return fmt::format("{} waits {} away", name,
                       counted(static_cast<std::uint64_t>(std::llround(away)), "block"));
  }
  return phase == Phase::ready ? fmt::format("{} is ready", name) : gap_to(name, ghost.gap());
}

bool Race::on() const {
  return std::ranges::any_of(lanes_, [](const auto& rival) { return rival.has_value(); });
}

Words Race::names() const {
  Words names;
  for (const std::optional<Rival>& rival : lanes_) {
    if (rival) {
      names.push_back(rival->name);
    }
  }
  return names;
}

Result<std::size_t> Race::lane_for(std::string_view run) const {
  const auto* lane =
      std::ranges::find_if(lanes_, [&](const auto& rival) { return rival && rival->run == run; });
  if (lane == lanes_.end()) {
    lane = std::ranges::find_if(lanes_, [](const auto& rival) { return !rival; });
  }
  if (lane == lanes_.end()) {
    return refuse("You can race {} ghosts at once. /replay ghost stop NAME sends one away.",
                  lanes_.size());
  }
  return static_cast<std::size_t>(lane - lanes_.begin());
}

std::string Race::enter(std::size_t lane, std::string run, Ghost ghost) {
  clear(lane);
  const std::string stem = printable(ghost.options().name);
  std::string name = stem;
  for (int number = 2; find_word(names(), name); ++number) {
    name = fmt::format("{}#{}", stem, number);
  }
  lanes_[lane] = {std::move(run), name, std::move(ghost)};
  return name;
}

minecraft::Phantoms& Race::phantoms() {
  return viewer_->auditorium().booth()->phantoms();
}

void Race::clear(std::size_t lane) {
  if (std::exchange(lanes_[lane], std::nullopt)) {
    phantoms().remove(lane);
    if (!on()) {
      viewer_->auditorium().bars().hide();
    }
  }
}

bool Race::dismiss(std::string_view name) {
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane] && boost::iequals(lanes_[lane]->name, name)) {
      clear(lane);
      return true;
    }
  }
  return false;
}

void Race::restart() {
  for (std::optional<Rival>& rival : lanes_) {
    if (rival) {
      rival->phase = Phase::waiting;
    }
  }
}

void Race::stop(std::string_view why) {
  if (on() && !why.empty()) {
    viewer_->tell(fmt::format("{}, so the race has ended.", why));
  }
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    clear(lane);
  }
}

void Race::tick() {
  if (!on()) {
    return;
  }
  const minecraft::live::Avatar& player = viewer_->auditorium().booth()->mirror().avatar();
  const Vec3 racer = player.viewpoint().position;
  const bool teleported = std::exchange(teleports_, player.teleports()) != player.teleports();
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane]) {
      play(lane, racer, teleported);
    }
  }
  if (ticks_++ % ticks_between_standings == 0) {
    show_standings(racer);
  }
}

void Race::play(std::size_t lane, Vec3 racer, bool teleported) {
  Rival& rival = *lanes_[lane];
  const Ghost& ghost = rival.ghost;
  const std::optional<Sample> was = ghost.sample();
  const bool was_running = rival.phase == Phase::running;
  rival.follow(racer, teleported);

  if (rival.at_start()) {
    phantoms().draw(lane, rival.name, ghost.start(), true);
  } else if (ghost.sample()) {
    phantoms().draw(lane, rival.name, *ghost.sample(), ghost.teleported());
    if (was && was->position != ghost.sample()->position) {
      phantoms().draw_trail(ghost);
    }
  } else {
    phantoms().remove(lane);
  }

  if (was_running && rival.phase == Phase::finished) {
    viewer_->tell(fmt::format("You finished in {}, {}.", race_time(ghost.duration() + ghost.gap()),
                              gap_to(rival.name, ghost.gap())),
                  ghost.gap().count() > 0 ? "yellow" : "green");
  }
}

/// The boss bar is for the first ghost that is running, or else for the first.
void Race::show_standings(Vec3 racer) {
  Words standings;
  const Rival* first = nullptr;
  for (const std::optional<Rival>& rival : lanes_) {
    if (rival) {
      standings.push_back(rival->standing(racer));
      if (!first || (first->phase != Phase::running && rival->phase == Phase::running)) {
        first = &*rival;
      }
    }
  }
  if (first == nullptr) {
    return;
  }

  minecraft::Bars::Boss boss{first->phase == Phase::waiting ? "Go to the start"
                                                            : "The clock starts when you leave"};
  if (const Ghost& ghost = first->ghost; !first->at_start()) {
    boss = {race_time(ghost.finished() ? ghost.duration() + ghost.gap() : first->clock),
            static_cast<float>(ghost.progress()), ghost.gap().count() > 0};
  }
  viewer_->auditorium().bars().show(std::move(boss), fmt::to_string(fmt::join(standings, " | ")));
}

}  // namespace afterimage::viewing
