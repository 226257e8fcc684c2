#include "api/screening.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "api/values.hpp"
#include "limits.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::api {
namespace {

using viewing::Exit;

plugin::Left::Reason reason_of(Exit why) {
  switch (why) {
    case Exit::stopped:
    case Exit::closing:
      return plugin::Left::STOPPED;
    case Exit::left:
      return plugin::Left::LEFT;
    case Exit::replaced:
      return plugin::Left::REPLACED;
    case Exit::quit:
      return plugin::Left::DISCONNECTED;
    case Exit::disturbed:
      return plugin::Left::DISTURBED;
    case Exit::failed:
      return plugin::Left::FAILED;
    default:
      return plugin::Left::OTHER;
  }
}

/// Nobody, for an empty name.
Outcome<std::optional<ActorIndex>> actor_of(const Replay& replay, const std::string& name) {
  if (name.empty()) {
    return std::nullopt;
  }
  const Result<Uuid> uuid = read_uuid(name);
  if (!uuid) {
    return refuse(uuid.error());
  }
  const auto found = std::ranges::find(replay.actors(), *uuid, &Actor::uuid);
  if (found == replay.actors().end()) {
    return refuse(Failure::NOT_FOUND, "the recording has no actor " + uuid->to_string());
  }
  return static_cast<ActorIndex>(found - replay.actors().begin());
}

Result<> steer(Playback& playback, const plugin::Control& control) {
  const auto bounded = [](std::int64_t ticks) { return std::clamp(ticks, -max_tick, max_tick); };
  if (control.has_pause()) {
    control.pause() ? playback.pause() : playback.resume();
  } else if (control.has_loop()) {
    playback.loop(control.loop());
  } else if (control.has_speed()) {
    return playback.speed(control.speed());
  } else if (control.has_seek()) {
    return playback.seek(playback.replay().first_tick() + bounded(control.seek()));
  } else if (control.has_step()) {
    return playback.step(bounded(control.step()));
  } else if (!control.has_status()) {
    return fail(Errc::unsupported, "this version of Afterimage does not know that control");
  }
  return {};
}

}  // namespace

Screening::Screening(viewing::Programme& programme, Link& link, Order order, Answer answer)
    : programme_{&programme}, link_{&link}, order_{std::move(order)}, opening_{std::move(answer)} {}

void Screening::open(const Outcome<viewing::ShowPtr>& show) {
  if (!opening_) {
    return;
  }
  const Answer answer = *std::exchange(opening_, std::nullopt);
  if (!show) {
    answer(show.error());
    obey();
    return;
  }

  show_ = *show;
  std::vector<std::pair<Uuid, Refusal>> absent;
  for (const Uuid viewer : order_.viewers) {
    if (Outcome<viewing::Ticket> ticket = book(viewer)) {
      seats_.push_back({viewer, *std::move(ticket)});
    } else {
      absent.emplace_back(viewer, ticket.error());
    }
  }
  if (seats_.empty()) {
    answer(absent.front().second);
  } else {
    answer(status());
    for (const auto& [viewer, why] : absent) {
      tell(viewer, {why.code == Failure::NOT_FOUND ? Exit::quit : Exit::failed, why.message},
           false);
    }
  }
  obey();
}

Outcome<viewing::Ticket> Screening::book(Uuid viewer) {
  viewing::Viewer* present = programme_->viewer(viewer);
  if (present == nullptr) {
    return refuse(Failure::NOT_FOUND,
                  "player " + viewer.to_string() + " is not connected through this process");
  }
  return outcome_of(present->book(show_, order_.placement));
}

void Screening::control(const plugin::Control& control, const Answer& answer) {
  if (!control.has_stop()) {
    controls_.emplace_back(control, answer);
    tick();
    return;
  }
  plugin::Response last = status();
  stop();
  answer(std::move(last));
}

void Screening::stop() {
  open(refuse(Failure::NOT_FOUND, "the playback was stopped before it began"));
  for (const Seat& seat : seats_) {
    if (viewing::Viewer* viewer = seat.ticket.viewer()) {
      viewer->leave(Exit::stopped);
    }
  }
  tick();
}

void Screening::tick() {
  report();
  if (!opening_) {
    obey();
  }
}

void Screening::obey() {
  for (const auto& [control, answer] : std::exchange(controls_, {})) {
    Outcome<> done;
    if (seats_.empty()) {
      done = refuse(Failure::NOT_FOUND, "the playback is over");
    }
    for (const Seat& seat : seats_) {
      viewing::Viewer* viewer = seat.ticket.viewer();
      const Outcome<> applied = viewer ? apply(control, *viewer) : Outcome<>{};
      done = done ? applied : done;
    }
    done ? answer(status()) : answer(done);
    report();
  }
}

Outcome<> Screening::apply(const plugin::Control& control, viewing::Viewer& viewer) const {
  if (control.has_follow()) {
    return actor_of(show_->replay, control.follow()).and_then([&](std::optional<ActorIndex> actor) {
      return outcome_of(viewer.follow(actor));
    });
  }
  return outcome_of(viewer.control([&](Playback& playback) { return steer(playback, control); }));
}

plugin::Response Screening::status() const {
  plugin::Response response;
  plugin::Status& status = *response.mutable_status();
  for (const Seat& seat : seats_) {
    viewing::Viewer* viewer = seat.ticket.viewer();
    if (const Playback* playback = viewer ? viewer->playback() : nullptr) {
      status.set_tick(playback->tick() - show_->replay.first_tick());
      status.set_ticks(show_->replay.ticks());
      status.set_tick_rate(static_cast<std::uint32_t>(show_->replay.tick_rate()));
      status.set_paused(playback->paused());
      status.set_speed(playback->speed());
      status.set_looping(playback->looping());
      break;
    }
  }
  return response;
}

void Screening::report() {
  bool has_spoken = false;  // The next would repeat what one who is leaving has just said.
  for (auto seat = seats_.begin(); seat != seats_.end();) {
    const bool speaks = seat == seats_.begin() && !has_spoken;
    bool has_left = false;
    for (const viewing::Event& event : seat->ticket.take_events()) {
      if (const auto* left = std::get_if<viewing::Left>(&event)) {
        has_left = true;
        tell(seat->viewer, *left, seats_.size() == 1);
      } else if (speaks) {
        has_spoken = true;
        const auto* marked = std::get_if<viewing::Marked>(&event);
        marked ? tell(*marked) : tell_end();
      } else if (std::holds_alternative<viewing::Ended>(event)) {
        seat->has_untold_end = true;
      }
    }
    seat = has_left ? seats_.erase(seat) : std::next(seat);
  }
  if (!seats_.empty()) {
    catch_up(seats_.front());
  }
}

/// One who is held at the end when they become the first will not end again.
void Screening::catch_up(Seat& first) {
  viewing::Viewer* viewer = first.ticket.viewer();
  const Playback* playback = viewer ? viewer->playback() : nullptr;
  const bool has_untold_end = std::exchange(first.has_untold_end, false);
  if (playback == nullptr || playback->tick() != show_->replay.last_tick()) {
    told_end_ = false;
  } else if (has_untold_end && !told_end_) {
    tell_end();
  }
}

void Screening::tell_end() {
  told_end_ = true;
  plugin::Response event;
  event.mutable_ended()->set_playback(order_.handle);
  link_->send(event);
}

void Screening::tell(const viewing::Marked& marked) {
  plugin::Response event;
  plugin::Marked& out = *event.mutable_marked();
  out.set_playback(order_.handle);
  out.set_tick(marked.mark.tick - show_->replay.first_tick());
  *out.mutable_mark() = write(marked.mark, show_->replay, marked.place);
  link_->send(event);
}

void Screening::tell(Uuid viewer, const viewing::Left& left, bool last) {
  if (left.why == Exit::failed && !left.detail.empty()) {
    link_->warn(fmt::format("playback {} failed for {}: {}", order_.handle, viewer.to_string(),
                            left.detail));
  }
  plugin::Response event;
  plugin::Left& out = *event.mutable_left();
  out.set_playback(order_.handle);
  out.set_viewer(viewer.to_string());
  out.set_reason(reason_of(left.why));
  out.set_last(last);
  link_->send(event);
}

}  // namespace afterimage::api
