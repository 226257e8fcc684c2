#include "viewing/racing.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <afterimage/ghost.hpp>

#include "minecraft/live/booth.hpp"
#include "viewing/lobby.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

/// What a player asked to race.
struct Challenge {
  ShowPtr show;
  ActorIndex runner{};
  std::optional<BlockPos> start;  ///< Where to move its start to.

  std::string run() const { return fmt::format("{} {}", show->id, show->label(runner)); }
};

/// What the loader makes of one. An error in here is for the player to read.
struct Challenger {
  Result<Ghost> ghost;
  std::vector<Scene> scenes;
};

/// With no name it is the viewer, or else the only player.
Result<ActorIndex> find_runner(const Viewer& viewer, const Show& show, std::string_view name) {
  const std::span<const Actor> actors = show.replay.actors();
  const auto is_viewer = [&](const Actor& actor) { return actor.uuid == viewer.patron().uuid; };
  auto runner = std::ranges::find_if(actors, is_viewer);
  if (!name.empty()) {
    const std::size_t found = find_word(show.labels, name).value_or(actors.size());
    runner = actors.begin() + static_cast<std::ptrdiff_t>(found);
  } else if (runner == actors.end() && std::ranges::count_if(actors, &Actor::is_player) == 1) {
    runner = std::ranges::find_if(actors, &Actor::is_player);
  }

  if (runner == actors.end() || !runner->is_player()) {
    return name.empty() ? refuse("Say whom to race: /replay ghost {} NAME", show.id)
                        : refuse("No player called \"{}\" is in this recording.", name);
  }
  // A ghost shows through walls, and its runner did not ask to be recorded.
  if (show.replay.header().captured && !is_viewer(*runner) && !viewer.is_staff()) {
    return refuse("Racing somebody else's part of a capture is for staff.");
  }
  return static_cast<ActorIndex>(runner - actors.begin());
}

Challenger summon(const Challenge& challenge, std::size_t lane) {
  GhostOptions options{.name = challenge.show->label(challenge.runner),
                       .colour = minecraft::Phantoms::tints[lane].rgb,
                       .margin = Race::margin};
  const Result<Replay> run = extract_ghost(challenge.show->replay, challenge.runner);
  if (!run) {
    return {fail(run.error())};
  }
  Result<Ghost> ghost = Ghost::make(*run, options);
  if (!ghost || !challenge.start) {
    return {std::move(ghost), {run->scenes().begin(), run->scenes().end()}};
  }
  const BlockPos shift = *challenge.start - BlockPos::containing(ghost->start().position);
  options.anchor = run->scenes().front().anchor + shift;
  return {Ghost::make(*run, options)};
}

Result<Reply> line_up(Viewer& viewer, const Challenge& challenge, std::size_t lane,
                      Challenger& challenger) {
  const minecraft::live::Mirror& mirror = viewer.auditorium().booth()->mirror();
  if (!challenger.ghost) {
    return fail(challenger.ghost.error());
  }
  if (!mirror.whole()) {
    return refuse("Your world is too large to be kept for you, so you cannot race here.");
  }
  for (const Scene& scene : challenger.scenes) {
    if (!scene.world.name.empty() && !mirror.is_in(scene.world)) {
      return refuse("That run is in {}. To start it where you stand: /replay ghost {} here",
                    scene.world.name, challenge.run());
    }
  }

  const BlockPos start = BlockPos::containing(challenger.ghost->start().position);
  const double seconds = challenger.ghost->duration().count();
  viewer.leave(Exit::replaced);
  const std::string name = viewer.race().enter(lane, challenge.run(), *std::move(challenger.ghost));
  return announce(*challenge.show,
                  fmt::format("{} took {:.2f} s from {} {} {}. Stand there, and the race starts "
                              "when you leave. /replay ghost stop ends it.",
                              name, seconds, start.x, start.y, start.z));
}

Result<Reply> take_on(Viewer& viewer, const Challenge& challenge) {
  return viewer.race().lane_for(challenge.run()).and_then([&](std::size_t lane) {
    using Made = std::shared_ptr<Challenger>;
    const auto make = [challenge, lane]() -> Result<Made> {
      return std::make_shared<Challenger>(summon(challenge, lane));
    };
    return viewer.prompter().await(viewer.programme().loader().load(make),
                                   [&viewer, challenge, lane](const Made& made) {
                                     return line_up(viewer, challenge, lane, *made);
                                   });
  });
}

Result<Reply> steer_race(Race& race, bool restart, std::string_view name) {
  if (!race.on()) {
    return refuse("You are not racing anybody. /replay ghost ID NAME starts a race.");
  }
  if (restart) {
    race.restart();
    return Reply{"Go back to the start to race again."};
  }
  if (name.empty()) {
    race.stop();
  } else if (!race.dismiss(name)) {
    return refuse("You are not racing \"{}\".", name);
  }
  return Reply{race.on() ? fmt::format("{} has left the race.", name) : "The race has ended."};
}

}  // namespace

Result<Reply> ghost(Viewer& viewer, std::string_view words) {
  const std::string_view id = take_word(words);
  if (const bool restart = boost::iequals(id, "restart"); restart || boost::iequals(id, "stop")) {
    return steer_race(viewer.race(), restart, words);
  }

  std::optional<BlockPos> start;
  if (const std::size_t last = words.rfind(' ') + 1; boost::iequals(words.substr(last), "here")) {
    start = BlockPos::containing(*viewer.auditorium().position());
    words = trimmed(words.substr(0, last));
  }
  return with_show(viewer, id, [&viewer, name = std::string{words}, start](const ShowPtr& show) {
    return find_runner(viewer, *show, name).and_then([&](ActorIndex runner) {
      return take_on(viewer, {show, runner, start});
    });
  });
}

Words ghost_choices(Viewer& viewer) {
  Words choices = viewer.race().on() ? Words{"restart", "stop"} : Words{};
  for (const std::string& name : viewer.race().names()) {
    choices.push_back("stop " + name);
  }
  for (const Entry& entry : viewer.prompter().entries()) {
    for (const Entry::Player& player : entry.players) {
      choices.push_back(fmt::format("{} {}", entry.id, player.name));
    }
  }
  return choices;
}

}  // namespace afterimage::viewing
