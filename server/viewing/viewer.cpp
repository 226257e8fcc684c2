#include "viewing/viewer.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "limits.hpp"
#include "minecraft/outbound/chat.hpp"
#include "venue.hpp"
#include "viewing/buttons.hpp"
#include "viewing/readout.hpp"
#include "viewing/words.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::int64_t ticks_to_land = std::chrono::seconds{30} / Service::period;
constexpr std::int64_t ticks_between_bars = 4;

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

/// The library's messages are clauses.
std::string as_sentence(std::string message) {
  if (!message.empty() && std::islower(static_cast<unsigned char>(message.front())) != 0 &&
      !message.ends_with('.')) {
    message.front() = static_cast<char>(std::toupper(message.front()));
    message += '.';
  }
  return message;
}

}  // namespace

Viewer::Viewer(minecraft::Outlet& outlet, Programme& programme, Auditorium& auditorium,
               Patron patron)
    : outlet_{&outlet},
      programme_{&programme},
      auditorium_{&auditorium},
      patron_{std::move(patron)},
      prompter_{*this, outlet} {
  programme.present_.push_back(this);
}

Viewer::~Viewer() {
  release(Exit::quit);
  std::erase(programme_->present_, this);
}

Result<> Viewer::watch(ShowPtr show, const Placement& placement) {
  return attend(std::make_shared<Performance>(std::move(show), placement), placement);
}

Result<> Viewer::attend(const std::shared_ptr<Performance>& performance,
                        const Placement& placement) {
  return join(performance, placement).and_then([&] {
    return performance->draw().or_else([this](const Error& /*error*/) { leave(Exit::failed); });
  });
}

Result<> Viewer::join(std::shared_ptr<Performance> performance, const Placement& placement) {
  const Show& show = performance->show();
  return check_anchors(show.replay, placement.anchors)
      .and_then([&] { return auditorium_->choose(show, placement); })
      .map([&](Placement::Way way) {
        race_.stop("A replay is starting");
        release(Exit::replaced);
        viewing_.emplace(Viewing{std::move(performance), way});
        viewing_->performance->admit(*this);
        if (minecraft::Screen* screen = auditorium_->open(way)) {
          take_screen(*screen);
        } else {
          viewing_->performance->playback().join(viewing_->projector);  // To have a camera.
          auditorium_->bars().hide();
          outlet_->end_bundle();
        }
      });
}

/// One who has been waiting starts afresh by joining again.
void Viewer::take_screen(minecraft::Screen& screen) {
  viewing_->screen = &screen;
  viewing_->ticks = 0;
  viewing_->performance->playback().join(viewing_->projector);
  screen.prepare(show()->replay);
  std::optional<BlockPos> offset;
  if (on_stage()) {
    auditorium_->stage()->offer(buttons());
    offset = show()->anchor - show()->replay.scenes().front().anchor;
  }
  viewing_->projector.aim_at(screen, offset);
}

void Viewer::release(Exit why, const std::string& detail) {
  if (drawing() && stand_ins().size() > viewing_->stand_ins_reported) {
    report_stand_ins();
  }
  if (viewing_) {
    controls().leave();
    viewing_->performance->dismiss(*this, why, detail);
    viewing_.reset();
  }
}

void Viewer::leave(Exit why, const std::string& detail) {
  if (!viewing_) {
    return;
  }
  release(why, detail);
  auditorium_->bars().hide();
  auditorium_->close();
  if (!detail.empty()) {
    tell(detail, why == Exit::failed ? "red" : "gray");
  }
}

Result<> Viewer::check_stage() const {
  return on_stage() ? Result<>{} : refuse("The camera can be moved only on a stage.");
}

Result<> Viewer::follow(std::optional<ActorIndex> actor) {
  return (actor ? check_stage() : Result<>{}).and_then([&] { return controls().follow(actor); });
}

Result<> Viewer::cycle_follow() {
  return check_stage().and_then([this] { return controls().cycle_follow(); });
}

Result<> Viewer::go_to(std::optional<ActorIndex> actor) {
  return check_stage().and_then(
      [&] { return actor ? controls().go_to(*actor) : controls().go_to_next(); });
}

void Viewer::end_frame() {
  if (drawing()) {
    viewing_->screen->end_frame();
  }
}

void Viewer::tick() {
  invitations_.tick();
  obey_gestures(*this);
  prompter_.tick();
  race_.tick();
  if (drawing()) {
    attend_screen();
  } else if (viewing_) {
    wait_for_screen();
  }
}

void Viewer::wait_for_screen() {
  if (minecraft::Screen* screen = auditorium_->open(viewing_->way)) {
    take_screen(*screen);
    if (const Result<> drawn = viewing_->performance->draw(); !drawn) {
      leave(Exit::failed, complaint(drawn.error()));
    }
  } else if (++viewing_->ticks > ticks_to_land) {
    leave(Exit::failed, "The replay did not start, since you were never alive and on the ground.");
  }
}

void Viewer::attend_screen() {
  // At each doubling, so that a recording full of unknown names cannot flood the log.
  if (stand_ins().size() > 2 * viewing_->stand_ins_reported) {
    report_stand_ins();
  }
  if (const std::optional<Error> fault = viewing_->screen->take_fault()) {
    complain(*fault);
  }
  if (viewing_->ticks++ % ticks_between_bars == 0) {
    show_bars(auditorium_->bars(), *viewing_->performance, controls().camera());
  }
}

void Viewer::tell(const Line& line, std::string_view colour) {
  const std::string slashed = fmt::format("/{}", command_);
  const std::string text = boost::replace_all_copy(printable(line.text), "/replay", slashed);
  if (line.command.empty()) {
    minecraft::send_message(*outlet_, text, colour);
  } else {
    minecraft::send_link(*outlet_, text, "aqua", slashed + " " + line.command);
  }
}

std::string Viewer::complaint(const Error& error) const {
  if (error.code == Errc::invalid) {
    return as_sentence(error.message);
  }
  spdlog::warn("{} cannot be shown all of a recording: {}", patron_.name, printable(error.message));
  return "Part of this recording cannot be shown: " + error.message;
}

void Viewer::report_stand_ins() {
  viewing_->stand_ins_reported = stand_ins().size();
  spdlog::info("{} on {} sees stand-ins for {}: {}", patron_.name, outlet_->version().release(),
               counted(stand_ins().size(), "name"),
               printable(fmt::to_string(fmt::join(stand_ins(), ", ")).substr(0, 500)));
}

}  // namespace afterimage::viewing
