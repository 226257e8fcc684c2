#include "viewing/viewer.hpp"

#include <utility>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "minecraft/outbound/chat.hpp"
#include "viewing/commands.hpp"
#include "wording.hpp"

namespace afterimage::viewing {

Viewer::Viewer(minecraft::Outlet& outlet, Programme& programme, Uuid uuid, std::string name,
               std::uint64_t seed)
    : outlet_{&outlet},
      programme_{&programme},
      patron_{uuid, std::move(name)},
      stage_{outlet, uuid, patron_.name, seed} {
  programme.present_.push_back(this);
  stage_.show_lobby();
  minecraft::send_command_tree(outlet, "replay", subcommands());
  if (programme.shows().size() == 1) {
    obey("replay watch " + programme.shows().front()->id);
  } else {
    tell("Welcome to the theatre. /replay list shows what is on.");
  }
}

Viewer::~Viewer() {
  release(Exit::quit, {});
  std::erase(programme_->present_, this);
}

Ticket::~Ticket() {
  if (Viewer* watching = viewer()) {
    watching->leave(Exit::stopped);
  }
}

Result<> Viewer::watch(ShowPtr show, const Placement& placement) {
  if (placement.way == Placement::Way::in_place) {
    return fail(Errc::invalid, "A theatre has no live world to play in.");
  }
  release(Exit::replaced, {});
  show_ = std::move(show);
  stage_.prepare(show_->replay);
  playback_.emplace(show_->replay, show_->anchor, stage_);
  playback_->on_mark(
      [this](const RecordedMark& mark) { notify(Marked{mark, playback_->place_of(mark)}); });
  playback_->on_end([this] { notify(Ended{}); });
  return playback_->seek(show_->replay.first_tick()).or_else([&](const Error& /*error*/) {
    leave(Exit::failed);
  });
}

Result<Ticket> Viewer::book(ShowPtr show, const Placement& placement) {
  return watch(std::move(show), placement).map([this] {
    stub_ = std::make_shared<Ticket::Stub>(Ticket::Stub{this});
    return Ticket{stub_};
  });
}

void Viewer::notify(Event event) {
  constexpr std::size_t most_events = 4096;
  if (stub_ && (stub_->events.size() < most_events || std::holds_alternative<Left>(event))) {
    stub_->events.push_back(std::move(event));
  }
}

void Viewer::release(Exit why, std::string detail) {
  notify(Left{why, std::move(detail)});
  if (const auto stub = std::exchange(stub_, nullptr)) {
    stub->viewer = nullptr;
  }
  playback_.reset();
  show_ = nullptr;
}

void Viewer::leave(Exit why, std::string detail) {
  if (show_) {
    release(why, std::move(detail));
    stage_.show_lobby();
  }
}

Result<> Viewer::control(const std::function<Result<>(Playback&)>& control) {
  const Tick before = playback_->tick();
  Result<> done = control(*playback_);
  just_moved_ = just_moved_ || playback_->tick() != before;
  stage_.end_frame();
  return done;
}

Result<> Viewer::follow(std::optional<ActorIndex> actor) {
  stage_.follow(actor);
  return {};
}

void Viewer::refresh_entries() {
  if (Store* catalog = programme_->catalog(); catalog && entries_fresh_for_ == 0) {
    entries_fresh_for_ = std::chrono::seconds{5} / tick_length;
    await(catalog->find(programme_->search_as(patron_)), [this](const std::vector<Entry>& entries) {
      entries_ = entries;
      return Result<Reply>{};
    });
  }
}

Result<Reply> Viewer::catalog_failed(const Error& error) {
  spdlog::warn("the catalog failed a viewer: {}", printable(error.message));
  return fail(Errc::invalid, error.code == Errc::io || error.code == Errc::limit
                                 ? "The catalog is not answering. Try again in a moment."
                                 : "That recording is gone, or cannot be read.");
}

void Viewer::obey(std::string_view line) {
  answer([&] { return run_command(*this, line); });
}

void Viewer::answer(const Errand& errand) {
  const auto moment = [&] { return playback_ ? std::optional{playback_->tick()} : std::nullopt; };
  const std::optional<Tick> before = moment();
  const std::optional<Result<Reply>> reply = errand();
  if (!reply) {
    errand_ = errand;
    return;
  }
  just_moved_ = just_moved_ || moment() != before;
  stage_.end_frame();

  if (!*reply) {
    complain(reply->error());
    return;
  }
  for (const std::string& text : **reply) {
    tell(text);
  }
}

std::size_t Viewer::tick(std::size_t most_chunks) {
  if (waiting()) {
    answer(std::exchange(errand_, nullptr));
  } else if (entries_fresh_for_ > 0) {
    --entries_fresh_for_;
  }
  if (!std::exchange(just_moved_, false) && playback_ && !stage_.settling()) {
    if (const Result<> played = playback_->advance(tick_length); !played) {
      playback_->pause();
      complain(played.error());
    }
  }
  const std::size_t sent = stage_.end_tick(most_chunks);
  if (const std::optional<Error> fault = stage_.take_fault()) {
    complain(*fault);
  }
  report_stand_ins();
  return sent;
}

void Viewer::tell(std::string_view text) {
  minecraft::send_message(*outlet_, printable(text), "gray");
}

void Viewer::complain(const Error& error) {
  std::string text = printable(error.message);
  if (error.code != Errc::invalid) {
    spdlog::warn("{} cannot be shown all of a recording: {}", patron_.name, text);
    text = "Part of this recording cannot be shown: " + text;
  }
  minecraft::send_message(*outlet_, text, "red");
}

void Viewer::report_stand_ins() {
  // At each doubling, so that a recording full of unknown names cannot flood the log.
  const auto& names = stage_.lexicon().stand_ins();
  if (names.size() > 2 * stand_ins_reported_) {
    stand_ins_reported_ = names.size();
    spdlog::info("{} on {} sees stand-ins for {}: {}", patron_.name, outlet_->version().release(),
                 counted(names.size(), "name"),
                 printable(fmt::to_string(fmt::join(names, ", ")).substr(0, 500)));
  }
}

}  // namespace afterimage::viewing
