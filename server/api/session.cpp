#include "api/session.hpp"

#include <algorithm>
#include <utility>

#include "api/adjudicator.hpp"
#include "api/push.hpp"
#include "api/values.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_appointed = 1024;

/// Puts a player on a plugin's list or takes them off, and calls `on_change` if that is news.
Outcome<> appoint(const plugin::Appoint& appoint, std::set<Uuid>& list, auto on_change) {
  const Result<Uuid> player = read_uuid(appoint.player());
  if (!player) {
    return refuse(player.error());
  }
  if (list.contains(*player) == appoint.on()) {
    return {};
  }
  if (!appoint.on()) {
    list.erase(*player);
  } else if (list.size() < max_appointed) {
    list.insert(*player);
  } else {
    return refuse(Failure::LIMIT, "a plugin may hide 1024 players, and name as many staff");
  }
  on_change(*player);
  return {};
}

CaptureOptions options_of(const plugin::Capture& capture, const Game& game) {
  CaptureOptions options{.header = read(capture.header()),
                         .after = std::chrono::seconds{capture.seconds_after()}};
  options.header.server = game.terms().name;
  if (capture.has_seconds_before()) {
    options.before = std::chrono::seconds{capture.seconds_before()};
  }
  if (capture.has_radius()) {
    options.radius = static_cast<int>(std::min(capture.radius(), 1000U));
  }
  return options;
}

}  // namespace

Session::Session(Backstage& backstage, const std::shared_ptr<Link>& link,
                 std::shared_ptr<Game> game, Game::Member member)
    : backstage_{&backstage},
      game_{std::move(game)},
      member_{member},
      recorders_{backstage, link, game_, member},
      playbacks_{backstage, *link},
      archivist_{backstage, *link} {
  ++backstage.venue.vitals.plugins;
}

Session::~Session() {
  wind_down();
  // Before the hides go, since the last to leave a game has its waiting captures taken.
  if (game_) {
    backstage_->games.leave(*game_, member_);
  }
  for (const Uuid player : hidden_) {
    backstage_->games.show(player);
  }
  for (const Uuid player : staff_) {
    backstage_->venue.programme.revoke_staff(player);
  }
  --backstage_->venue.vitals.plugins;
}

void Session::serve(plugin::Request& request, const Answer& answer) {
  using plugin::Request;
  switch (request.call_case()) {
    case Request::kPing:
      answer(Outcome<>{});
      break;
    case Request::kPush:
      answer(game_ ? apply(request.push(), *game_, member_) : refuse(no_feed()));
      break;
    case Request::kRecord:
      answer(recorders_.start(request.record()));
      break;
    case Request::kDirect:
      answer(recorders_.direct(request.direct()));
      break;
    case Request::kStop:
      recorders_.stop(request.stop(), answer);
      break;
    case Request::kCancel:
      recorders_.cancel(request.cancel(), answer);
      break;
    case Request::kCapture:
      capture(request.capture(), answer).or_else(answer);
      break;
    case Request::kHide:
      answer(hide(request.hide()));
      break;
    case Request::kStaff:
      answer(name_staff(request.staff()));
      break;
    case Request::kList:
      archivist_.list(request.list(), answer);
      break;
    case Request::kFetch:
      archivist_.fetch(request.fetch(), answer);
      break;
    case Request::kUpload:
      answer(upload_.add(std::move(*request.mutable_upload())));
      break;
    case Request::kImportFile:
      archivist_.import_file(upload_.finish(std::move(*request.mutable_import_file())), answer);
      break;
    case Request::kPin:
      archivist_.pin(request.pin(), answer);
      break;
    case Request::kShare:
      archivist_.share(request.share(), answer);
      break;
    case Request::kRemove:
      archivist_.remove(request.remove(), answer);
      break;
    case Request::kPlay:
      play(*request.mutable_play(), answer);
      break;
    case Request::kControl:
      playbacks_.control(request.control(), answer);
      break;
    case Request::kValidateRay:
    case Request::kValidateMelee:
      (game_ ? validate(request, *game_) : refuse(no_feed())).map(answer).or_else(answer);
      break;
    default:
      answer(Refusal{Failure::UNSUPPORTED, "this version of Afterimage does not know that call"});
  }
}

void Session::play(plugin::Play& play, const Answer& answer) {
  Outcome<std::shared_ptr<Parcel>> file;
  if (play.has_file()) {
    file = upload_.finish(std::exchange(*play.mutable_file(), {}));
  }
  playbacks_.play(play, file, answer);
}

Outcome<> Session::capture(const plugin::Capture& capture, const Answer& answer) {
  const auto take = [&](Game& game, const Subject& subject) {
    // Once it has been asked for, only an empty window is invalid.
    return outcome_of(game.studio().capture(
        subject, options_of(capture, game),
        [answer](const Result<Receipt>& receipt) { answer(receipt.map_error(as_missing)); }));
  };
  if (capture.has_player()) {
    Game* own = game_ && game_->mirror() ? game_.get() : nullptr;
    return backstage_->games.find(capture.player(), own).and_then([&](Games::Sighting found) {
      return take(*found.game, found.player);
    });
  }
  if (!capture.has_place()) {
    return refuse(Failure::INVALID, "a capture needs a player or a place");
  }
  if (!game_) {
    return refuse(no_feed());
  }
  return game_->anchor(capture.place()).and_then([&](Anchor place) { return take(*game_, place); });
}

Outcome<> Session::hide(const plugin::Appoint& hide) {
  Games& games = backstage_->games;
  return appoint(hide, hidden_,
                 [&](Uuid player) { hide.on() ? games.hide(player) : games.show(player); });
}

Outcome<> Session::name_staff(const plugin::Appoint& staff) {
  viewing::Programme& programme = backstage_->venue.programme;
  return appoint(staff, staff_, [&](Uuid player) {
    staff.on() ? programme.grant_staff(player) : programme.revoke_staff(player);
  });
}

void Session::wind_down() {
  recorders_.interrupt_all();
  playbacks_.stop_all();
}

void Session::tick() {
  playbacks_.tick();
  archivist_.tick();
}

}  // namespace afterimage::api
