#include "viewing/lobby.hpp"

#include <algorithm>
#include <charconv>
#include <future>
#include <iterator>
#include <memory>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <spdlog/spdlog.h>

#include "studio.hpp"
#include "viewing/racing.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

Words open_ids(const Programme& programme) {
  Words ids;
  std::ranges::transform(programme.shows(), std::back_inserter(ids), &Show::id);
  return ids;
}

/// The same whether there is none or it is not theirs, so that nobody can probe for captures.
auto no_such(std::string_view id) {
  return refuse("There is no recording \"{}\". /replay list shows them.", id);
}

/// Reads what follows the id.
Result<Placement> read_placement(Viewer& viewer, std::string_view words) {
  const bool staff = viewer.is_staff();
  Placement placement{.hold = !viewer.auditorium().live(), .only_at_home = !staff};
  const std::string_view first = take_word(words);
  if (boost::iequals(first, "stage")) {
    placement.way = Placement::Way::stage;
  } else if (boost::iequals(first, "here") && viewer.auditorium().position()) {
    placement = {Placement::Way::in_place, {BlockPos::containing(*viewer.auditorium().position())}};
  } else if (boost::iequals(first, "at")) {
    BlockPos anchor;
    for (std::int64_t* coordinate : {&anchor.x, &anchor.y, &anchor.z}) {
      const std::string_view word = take_word(words);
      const auto read = std::from_chars(word.data(), word.data() + word.size(), *coordinate);
      if (read.ec != std::errc{} || read.ptr != word.data() + word.size()) {
        return refuse("An anchor is three whole numbers: /replay watch ID at 100 64 -20");
      }
    }
    placement = {Placement::Way::in_place, {anchor}};
  } else {
    words = first;
  }
  if (!words.empty()) {
    return refuse("Usage: /replay watch ID [stage | here | at X Y Z]");
  }
  // A crater played into a hillside shows what is inside it.
  if (!placement.anchors.empty() && !staff) {
    return refuse("Choosing the place is for staff.");
  }
  return placement;
}

Result<Reply> start(Viewer& viewer, const ShowPtr& show, const Placement& placement) {
  return viewer.watch(show, placement).map([&] {
    return announce(*show,
                    fmt::format("Watching {}{}. /replay lists the controls.", show->id,
                                viewer.drawing() ? "" : " as soon as you are on the ground"));
  });
}

Result<Reply> with_entry(Viewer& viewer, const std::string& id, const WithShow& then) {
  Programme& programme = viewer.programme();
  if (const ShowPtr show = programme.running(id)) {
    return then(show);
  }
  return viewer.prompter().await(
      programme.catalog()->fetch(id), [&programme, id, then](const Fetched& fetched) {
        for (const std::string& warning : fetched.warnings) {
          spdlog::warn("{}: {}", id, printable(warning));
        }
        return make_show(fetched).and_then(
            [&](const ShowPtr& show) { return then(programme.put_on(show)); });
      });
}

/// Turns one of an entry's flags over.
Result<Reply> toggle(Viewer& viewer, std::string_view id, bool Entry::* flag,
                     Store::Future<> (Store::*set)(std::string, bool), std::string_view state) {
  Store* catalog = viewer.programme().catalog();
  if (catalog == nullptr || !viewer.is_staff()) {
    return refuse("That is for staff, where there is a catalog.");
  }
  const std::string wanted = boost::to_lower_copy(std::string{id});
  return viewer.prompter().await(
      catalog->find({.id = wanted}), [=, &viewer](const auto& entries) -> Result<Reply> {
        if (entries.empty()) {
          return no_such(wanted);
        }
        const bool value = !(entries.front().*flag);
        return viewer.prompter().await((catalog->*set)(wanted, value), [=]() -> Result<Reply> {
          return Reply{fmt::format("{} is {} {}.", wanted, value ? "now" : "no longer", state)};
        });
      });
}

}  // namespace

Result<Reply> with_show(Viewer& viewer, std::string_view id, const WithShow& then) {
  Programme& programme = viewer.programme();
  if (const auto found = find_word(open_ids(programme), id)) {
    return then(programme.shows()[*found]);
  }
  if (programme.catalog() == nullptr) {
    return no_such(id);
  }

  Search search = programme.search_as(viewer.patron());
  search.id = boost::to_lower_copy(std::string{id});
  return viewer.prompter().await(
      programme.catalog()->find(std::move(search)),
      [&viewer, typed = std::string{id}, then](const auto& entries) -> Result<Reply> {
        return entries.empty() ? no_such(typed) : with_entry(viewer, entries.front().id, then);
      });
}

Reply announce(const Show& show, std::string text) {
  Reply reply{std::move(text)};
  if (!show.warning.empty()) {
    reply.emplace_back("Warning: " + show.warning + ".");
  }
  return reply;
}

Result<Reply> watch(Viewer& viewer, std::string_view id) {
  // A file's name may have spaces in it, and files are shown only in the theatre.
  std::string_view where;
  if (viewer.auditorium().live()) {
    where = id;
    id = take_word(where);
  }
  return read_placement(viewer, where).and_then([&](const Placement& placement) {
    return with_show(viewer, id, [&viewer, placement](const ShowPtr& show) {
      return start(viewer, show, placement);
    });
  });
}

Result<Reply> leave(Viewer& viewer, std::string_view /*nothing*/) {
  if (viewer.race().on()) {
    return ghost(viewer, "stop");
  }
  const bool was_watching = viewer.show() != nullptr;
  viewer.leave(Exit::left);
  return viewer.auditorium().show_out(was_watching).map([](const std::string& text) {
    return Reply{text};
  });
}

Result<Reply> capture(Viewer& viewer, std::string_view player) {
  Studio* studio = viewer.auditorium().studio();
  if (studio == nullptr || !viewer.is_staff()) {
    return refuse("That is for staff.");
  }
  const std::optional<Uuid> subject = studio->player_named(player);
  if (!subject) {
    return refuse("Nobody called {} has played here lately.", player);
  }

  // The viewer may be gone by the time that it is saved, and the promise will not be.
  const auto saved = std::make_shared<std::promise<Result<std::optional<std::string>>>>();
  const auto on_saved = [saved](const Result<Receipt>& receipt) {
    saved->set_value(receipt ? std::optional{receipt->id} : std::nullopt);
  };
  CaptureOptions options;
  options.header.attributes["by"] = viewer.patron().name;
  if (const Result<> asked = studio->capture(*subject, std::move(options), on_saved); !asked) {
    return refuse("{} cannot be captured: {}.", player, asked.error().message);
  }
  return viewer.prompter().await(
      saved->get_future(), [](const std::optional<std::string>& id) -> Result<Reply> {
        if (!id) {
          return refuse("The capture could not be saved. The log says why.");
        }
        return Reply{Line{fmt::format("Saved the capture {0}. To see it: /replay watch {0}", *id),
                          "watch " + *id}};
      });
}

Result<Reply> pin(Viewer& viewer, std::string_view id) {
  return toggle(viewer, id, &Entry::pinned, &Store::pin, "pinned");
}

Result<Reply> share(Viewer& viewer, std::string_view id) {
  return toggle(viewer, id, &Entry::shared, &Store::share, "shared with everyone");
}

Words show_ids(Viewer& viewer) {
  Words ids = open_ids(viewer.programme());
  std::ranges::transform(viewer.prompter().entries(), std::back_inserter(ids), &Entry::id);
  return ids;
}

Words players_present(Viewer& viewer) {
  return viewer.is_staff() ? viewer.programme().names_present() : Words{};
}

}  // namespace afterimage::viewing
