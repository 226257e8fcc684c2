#include "viewing/viewer.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "limits.hpp"
#include "minecraft/outbound/chat.hpp"
#include "viewing/words.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t ticks_to_land = 30s / tick_length;
constexpr std::int64_t ticks_on_last_frame = 2s / tick_length;
constexpr std::size_t most_events = 4096;

constexpr std::size_t longest_line = 1024;
constexpr std::size_t most_requests = 256;
constexpr std::size_t requests_a_tick = 4;

Result<> check_anchors(const Replay& replay, std::span<const BlockPos> anchors) {
  if (anchors.size() > 1 && anchors.size() != replay.scenes().size()) {
    return refuse("Give one anchor, or one for each scene: this recording has {}.",
                  counted(replay.scenes().size(), "scene"));
  }
  if (!std::ranges::all_of(anchors, [](BlockPos anchor) { return in_range(anchor); })) {
    return refuse("That is too far out to play at.");
  }
  return {};
}

}  // namespace

Ticket::~Ticket() {
  if (Viewer* watching = viewer()) {
    watching->leave(Exit::stopped);
  }
}

Viewer::Viewer(minecraft::Outlet& outlet, Programme& programme, Auditorium& auditorium,
               Patron patron)
    : outlet_{&outlet},
      programme_{&programme},
      auditorium_{&auditorium},
      patron_{std::move(patron)} {
  programme.present_.push_back(this);
}

Viewer::~Viewer() {
  release(Exit::quit);
  std::erase(programme_->present_, this);
}

Result<> Viewer::watch(ShowPtr show, const Placement& placement) {
  const Result<Placement::Way> way = check_anchors(show->replay, placement.anchors).and_then([&] {
    return auditorium_->choose(*show, placement);
  });
  if (!way) {
    return fail(way.error());
  }
  release(Exit::replaced);
  Playback playback{show->replay,
                    way == Placement::Way::stage ? std::vector{show->anchor} : placement.anchors};
  playback.on_mark([this](const RecordedMark& mark) {
    notify(Marked{mark, viewing_->playback.place_of(mark)});
  });
  playback.on_end([this] { notify(Ended{}); });
  viewing_.emplace(Viewing{std::move(show), std::move(playback), *way, placement.hold});
  return take_screen().or_else([this](const Error& /*error*/) { leave(Exit::failed); });
}

Result<Ticket> Viewer::book(ShowPtr show, const Placement& placement) {
  return watch(std::move(show), placement).map([this] {
    viewing_->stub = std::make_shared<Ticket::Stub>(Ticket::Stub{this});
    return Ticket{viewing_->stub};
  });
}

Result<> Viewer::take_screen() {
  Viewing& viewing = *viewing_;
  viewing.screen = auditorium_->open(viewing.way);
  if (viewing.screen == nullptr) {
    outlet_->end_bundle();
    return {};
  }
  if (on_stage()) {
    auditorium_->stage()->prepare(viewing.show->replay);
    auditorium_->stage()->follow(viewing.to_follow);
  }
  viewing.idle_ticks = 0;
  viewing.just_moved = true;
  viewing.playback.join(*viewing.screen);
  return control([](Playback& playback) { return playback.seek(playback.tick()); });
}

void Viewer::notify(Event event) {
  Ticket::Stub* stub = viewing_->stub.get();
  if (stub && (stub->events.size() < most_events || std::holds_alternative<Left>(event))) {
    stub->events.push_back(std::move(event));
  }
}

void Viewer::release(Exit why, const std::string& detail) {
  if (viewing_ && viewing_->stub) {
    notify(Left{why, detail});
    viewing_->stub->viewer = nullptr;
  }
  viewing_.reset();
}

void Viewer::leave(Exit why, const std::string& detail) {
  if (!viewing_) {
    return;
  }
  release(why, detail);
  auditorium_->close();
  if (!detail.empty()) {
    tell(detail, why == Exit::failed ? "red" : "gray");
  }
}

Result<> Viewer::control(const std::function<Result<>(Playback&)>& control) {
  const Tick before = viewing_->playback.tick();
  Result<> done = control(viewing_->playback);
  viewing_->just_moved = viewing_->just_moved || viewing_->playback.tick() != before;
  if (drawing()) {
    viewing_->screen->end_frame();
  }
  return done;
}

Result<> Viewer::follow(std::optional<ActorIndex> actor) {
  if (!on_stage()) {
    return actor ? Result<>{refuse("You can follow somebody only on a stage.")} : Result<>{};
  }
  if (drawing()) {
    auditorium_->stage()->follow(actor);
    viewing_->screen->end_frame();
  } else {
    viewing_->to_follow = actor;
  }
  return {};
}

std::optional<ActorIndex> Viewer::followed() const {
  if (!on_stage()) {
    return std::nullopt;
  }
  return drawing() ? auditorium_->stage()->followed() : viewing_->to_follow;
}

void Viewer::tick() {
  answer_requests();
  if (drawing()) {
    play();
  } else if (viewing_) {
    wait_for_screen();
  }
}

void Viewer::wait_for_screen() {
  if (const Result<> taken = take_screen(); !taken) {
    leave(Exit::failed, complaint(taken.error()));
  } else if (!drawing() && ++viewing_->idle_ticks > ticks_to_land) {
    leave(Exit::failed, "The replay did not start, since you were never alive and on the ground.");
  }
}

void Viewer::play() {
  Viewing& viewing = *viewing_;
  Playback& playback = viewing.playback;
  report_stand_ins();
  if (const std::optional<Error> fault = viewing.screen->take_fault()) {
    tell(complaint(*fault), "red");
  }
  if (std::exchange(viewing.just_moved, false) || viewing.screen->settling()) {
    return;
  }

  if (const Result<> played = playback.advance(tick_length); !played) {
    if (auditorium_->live() || viewing.stub) {
      leave(Exit::failed, complaint(played.error()));
    } else {
      playback.pause();
      tell(complaint(played.error()), "red");
    }
    return;
  }
  const bool over = playback.tick() == playback.replay().last_tick() && playback.speed() > 0 &&
                    !playback.paused() && !playback.looping();
  viewing.idle_ticks = over ? viewing.idle_ticks + 1 : 0;
  if (!viewing.hold && viewing.idle_ticks > ticks_on_last_frame) {
    leave(Exit::finished, viewing.stub ? "" : "That was the end of the replay.");
  }
}

bool Viewer::request(std::string_view line, std::optional<std::int32_t> completion) {
  if (requests_.size() == most_requests) {
    return false;
  }
  line = line.substr(0, longest_line);
  requests_.push_back(
      {std::string{line}, completion, completion ? Intent::none : intent_of(*this, line)});
  return true;
}

void Viewer::answer_requests() {
  for (std::size_t n = 0; n < requests_a_tick && !requests_.empty() && !errand_; ++n) {
    const auto& [line, completion, intent] = requests_.front();
    errand_intent_ = intent;
    if (!completion) {
      obey(line);
    } else if (programme_->catalog() && entries_fresh_for_ == 0) {
      refresh_entries();
      break;
    } else {
      const Completions found = complete_command(*this, line);
      minecraft::send_completions(*outlet_, *completion, line, found.start, found.words);
    }
    requests_.pop_front();
  }
  if (errand_) {
    overtake_errand();
  }
  if (errand_) {
    answer(std::exchange(errand_, nullptr));
  } else if (entries_fresh_for_ > 0) {
    --entries_fresh_for_;
  }
}

/// Runs one command that has no need to wait for the catalog.
void Viewer::overtake_errand() {
  auto next = std::ranges::find(requests_, Intent::end, &Request::intent);
  if (next == requests_.end()) {
    next =
        std::ranges::find_if(requests_, [](const Request& r) { return r.intent != Intent::none; });
    if (next != requests_.end() && next->intent == Intent::control &&
        errand_intent_ != Intent::start) {
      obey(next->line);
      requests_.erase(next);
    }
    return;
  }

  // What they asked to watch before they asked to leave is called off, with its controls.
  const std::string line = next->line;
  const bool called_off =
      errand_intent_ == Intent::start ||
      std::ranges::count(requests_.begin(), next, Intent::start, &Request::intent) > 0;
  ++next;
  requests_.erase(std::remove_if(requests_.begin(), next,
                                 [](const Request& r) { return r.intent != Intent::none; }),
                  next);
  if (errand_intent_ == Intent::start) {
    errand_ = nullptr;
  }
  if (called_off) {
    tell("The replay that you asked for will not start.");
  }
  if (!called_off || viewing_ || !auditorium_->live()) {
    obey(line);
  }
}

void Viewer::refresh_entries() {
  entries_fresh_for_ = 5s / tick_length;
  await(programme_->catalog()->find(programme_->search_as(patron_)),
        [this](const std::vector<Entry>& entries) {
          entries_ = entries;
          return Result<Reply>{};
        });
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
  const std::optional<Result<Reply>> reply = errand();
  if (!reply) {
    errand_ = errand;
  } else if (!*reply) {
    tell(complaint(reply->error()), "red");
  } else {
    for (const std::string& text : **reply) {
      tell(text);
    }
  }
}

void Viewer::tell(std::string_view text, std::string_view colour) {
  minecraft::send_message(
      *outlet_, boost::replace_all_copy(printable(text), "/replay", fmt::format("/{}", command_)),
      colour);
}

std::string Viewer::complaint(const Error& error) const {
  if (error.code == Errc::invalid) {
    return error.message;
  }
  spdlog::warn("{} cannot be shown all of a recording: {}", patron_.name, printable(error.message));
  return "Part of this recording cannot be shown: " + error.message;
}

void Viewer::report_stand_ins() {
  // At each doubling, so that a recording full of unknown names cannot flood the log.
  const auto& names = viewing_->screen->lexicon().stand_ins();
  if (names.size() > 2 * stand_ins_reported_) {
    stand_ins_reported_ = names.size();
    spdlog::info("{} on {} sees stand-ins for {}: {}", patron_.name, outlet_->version().release(),
                 counted(names.size(), "name"),
                 printable(fmt::to_string(fmt::join(names, ", ")).substr(0, 500)));
  }
}

}  // namespace afterimage::viewing
