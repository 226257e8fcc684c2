#include "viewing/company.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "viewing/lobby.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

/// The host, if their invitation stands: it lapses when they leave what it was for.
Result<Viewer*> host_of(Viewer& guest, std::string_view name) {
  const Invitations::Invitation* invitation = guest.invitations().from(name);
  Viewer* host = invitation ? guest.programme().viewer(invitation->host) : nullptr;
  if (host == nullptr || !host->performance() ||
      host->performance() != invitation->performance.lock()) {
    return refuse("{} has not invited you, or has stopped watching.", name);
  }
  return host;
}

/// In place only where they could have played it themself.
Placement placement_beside(const Viewer& host, const Viewer& guest) {
  Placement placement = host.performance()->placement();
  const bool may_be_in_place = !host.on_stage() && (placement.anchors.empty() || guest.is_staff());
  placement.way = may_be_in_place ? Placement::Way::best : Placement::Way::stage;
  placement.only_at_home = !guest.is_staff();
  return placement;
}

Result<Reply> sit_beside(Viewer& host, Viewer& guest) {
  const std::shared_ptr<Performance> performance = host.performance();
  return guest.attend(performance, placement_beside(host, guest)).map([&] {
    guest.invitations().remove(host.patron().uuid);
    host.tell(fmt::format("{} is watching with you.", guest.patron().name));
    return announce(performance->show(), fmt::format("Watching {} with {}. You share the controls.",
                                                     performance->show().id, host.patron().name));
  });
}

}  // namespace

Result<Reply> invite(Viewer& viewer, std::string_view player) {
  const std::shared_ptr<Performance> performance = viewer.performance();
  if (performance->booked()) {
    return refuse("The server chooses who watches this one.");
  }
  if (const Viewer* first = performance->viewers().front(); first != &viewer) {
    return refuse("Inviting is for {}, who was here first.", first->patron().name);
  }

  const Patron& host = viewer.patron();
  Viewer* guest = viewer.programme().viewer_named(player);
  if (guest != nullptr && guest->performance() == performance) {
    return refuse("{} is watching this already.", guest->patron().name);
  }
  // It does not name the recording, which may not be theirs to know of.
  if (guest != nullptr && guest->invitations().add(host.uuid, host.name, performance)) {
    guest->tell({fmt::format("{0} invites you to a replay. Click here, or type /replay join {0}",
                             host.name),
                 "join " + host.name});
  }
  // The same either way, since they may be vanished.
  return Reply{fmt::format("If {} is here, they have two minutes to join you.", player)};
}

Result<Reply> join(Viewer& viewer, std::string_view host) {
  const Result<Viewer*> inviter = host_of(viewer, host);
  if (!inviter) {
    return fail(inviter.error());
  }
  Programme& programme = viewer.programme();
  const Show* show = (*inviter)->show();
  if (std::ranges::count(programme.shows(), show, &ShowPtr::get) > 0) {
    return sit_beside(**inviter, viewer);
  }

  Search search = programme.search_as(viewer.patron());
  search.id = show->id;
  return viewer.prompter().await(
      programme.catalog()->find(std::move(search)),
      [&viewer, name = std::string{host}](const std::vector<Entry>& entries) {
        // Meanwhile they may have been invited to something else.
        return host_of(viewer, name).and_then([&](Viewer* still) -> Result<Reply> {
          if (entries.empty() || entries.front().id != still->show()->id) {
            return refuse("What {} is watching is not shared with you.", name);
          }
          return sit_beside(*still, viewer);
        });
      });
}

Words invitable(Viewer& viewer) {
  // On a live server some may be vanished.
  Words names = viewer.is_staff() || !viewer.auditorium().live()
                    ? viewer.programme().names_present()
                    : Words{};
  std::erase(names, viewer.patron().name);
  return names;
}

Words inviters(Viewer& viewer) {
  return viewer.invitations().hosts();
}

}  // namespace afterimage::viewing
