#include "viewing/hall.hpp"

#include <utility>

#include "minecraft/outbound/network.hpp"
#include "viewing/viewer.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {

Hall::Hall(minecraft::Outlet& outlet, const Patron& patron, std::uint64_t seed,
           std::string leave_to)
    : outlet_{&outlet},
      stage_{
          outlet, minecraft::RegistryIds::ours(outlet.version()), {patron.uuid, patron.name}, seed},
      bars_{outlet, seed},
      leave_to_{std::move(leave_to)} {
  stage_.show_lobby();
  minecraft::send_command_tree(outlet, usual_command, subcommands(false));
}

void Hall::welcome(Viewer& viewer) {
  if (const auto& shows = viewer.programme().shows(); shows.size() == 1) {
    viewer.prompter().obey("replay watch " + shows.front()->id);
  } else {
    viewer.tell({"Welcome to the theatre. /replay list shows what is on.", "list"});
  }
}

Result<Placement::Way> Hall::choose(const Show& /*show*/, const Placement& placement) const {
  if (placement.way == Placement::Way::in_place) {
    return refuse("A theatre has no live world to play in.");
  }
  return Placement::Way::stage;
}

void Hall::close() {
  stage_.offer({});
  stage_.show_lobby();
}

Result<std::string> Hall::show_out(bool was_watching) {
  if (!leave_to_.empty()) {
    minecraft::send_to_server(*outlet_, leave_to_);
    return fmt::format("Taking you to {}.", leave_to_);
  }
  if (!was_watching) {
    return not_watching();
  }
  return "You are in the lobby. /replay list shows what is on.";
}

}  // namespace afterimage::viewing
