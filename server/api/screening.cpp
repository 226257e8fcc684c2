#include "api/screening.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "api/remote.hpp"
#include "api/values.hpp"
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

  ticket_.emplace(*show, order_.placement);
  std::vector<std::pair<Uuid, Refusal>> absent;
  for (const Uuid viewer : order_.viewers) {
    admit(viewer).or_else([&](const Refusal& why) { absent.emplace_back(viewer, why); });
  }
  if (seats_.empty()) {
    answer(absent.front().second);
  } else if (const Result<> drawn = ticket_->performance().draw(); !drawn) {
    seats_.clear();
    ticket_->performance().end(Exit::failed);
    ticket_.reset();
    answer(Refusal{drawn.error()});
  } else {
    answer(status());
    for (const auto& [viewer, why] : absent) {
      tell({viewer, why.code == Failure::NOT_FOUND ? Exit::quit : Exit::failed, why.message},
           false);
    }
  }
  obey();
}

Outcome<> Screening::admit(Uuid player) {
  viewing::Viewer* viewer = programme_->viewer(player);
  if (viewer == nullptr) {
    return refuse(Failure::NOT_FOUND,
                  "player " + player.to_string() + " is not connected through this process");
  }
  if (viewer->performance().get() == &ticket_->performance()) {
    return refuse(Failure::INVALID, "player " + player.to_string() + " is watching it already");
  }
  return outcome_of(ticket_->admit(*viewer)).map([&] {
    seats_.push_back({player, viewer->patron().uuid});
  });
}

Outcome<> Screening::join(const std::string& player) {
  if (seats_.size() == most_viewers) {
    return refuse(Failure::LIMIT, "a playback may have 1024 viewers");
  }
  return outcome_of(read_uuid(player))
      .and_then([this](Uuid uuid) { return admit(uuid); })
      .and_then([&] {
        plugin::Response event;
        event.mutable_joined()->set_playback(order_.handle);
        event.mutable_joined()->set_viewer(player);
        link_->send(event);
        return outcome_of(ticket_->performance().draw());
      });
}

Outcome<viewing::Viewer*> Screening::find_viewer(const std::string& player) const {
  return outcome_of(read_uuid(player)).and_then([this](Uuid uuid) -> Outcome<viewing::Viewer*> {
    viewing::Viewer* viewer = programme_->viewer(uuid);
    if (viewer == nullptr || viewer->performance().get() != &ticket_->performance()) {
      return refuse(Failure::NOT_FOUND, "player " + uuid.to_string() + " is not watching it");
    }
    return viewer;
  });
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
  if (ticket_) {
    ticket_->performance().end(Exit::stopped);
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
    const Outcome<> done = apply(control);
    report();
    done ? answer(status(control)) : answer(done);
  }
}

Outcome<> Screening::apply(const plugin::Control& control) {
  if (seats_.empty()) {
    return refuse(Failure::NOT_FOUND, "the playback is over");
  }
  if (control.has_join()) {
    return join(control.join());
  }
  if (control.has_leave()) {
    return find_viewer(control.leave()).map([](viewing::Viewer* one) {
      one->leave(Exit::stopped);
    });
  }
  viewing::Performance& performance = ticket_->performance();
  if (!control.has_viewer()) {
    return press(control, performance, performance.viewers());
  }
  return find_viewer(control.viewer()).and_then([&](viewing::Viewer* one) {
    return press(control, performance, {&one, 1});
  });
}

plugin::Response Screening::status(const plugin::Control& control) const {
  plugin::Response response;
  plugin::Status& status = *response.mutable_status();
  if (!ticket_) {
    return response;
  }
  const viewing::Performance& performance = ticket_->performance();
  const Playback& playback = performance.playback();
  const Replay& replay = playback.replay();
  status.set_tick(playback.tick() - replay.first_tick());
  status.set_ticks(replay.ticks());
  status.set_tick_rate(static_cast<std::uint32_t>(replay.tick_rate()));
  status.set_paused(playback.paused());
  status.set_speed(playback.speed());
  status.set_looping(playback.looping());
  if (!performance.viewers().empty()) {
    viewing::Viewer* first = performance.viewers().front();
    viewing::Viewer* viewer =
        control.has_viewer() ? find_viewer(control.viewer()).value_or(first) : first;
    if (const std::optional<ActorIndex> followed = viewer->controls().camera().followed) {
      status.set_following(replay.actor(*followed).uuid.to_string());
    }
  }
  return response;
}

void Screening::report() {
  if (!ticket_) {
    return;
  }
  for (viewing::Event& event : ticket_->performance().take_events()) {
    if (auto* left = std::get_if<viewing::Left>(&event)) {
      const auto seat = std::ranges::find(seats_, left->viewer, &Seat::patron);
      left->viewer = seat->named;
      seats_.erase(seat);
      tell(*left, seats_.empty());
    } else if (const auto* marked = std::get_if<viewing::Marked>(&event)) {
      tell(*marked);
    } else {
      tell_end();
    }
  }
}

void Screening::tell_end() {
  plugin::Response event;
  event.mutable_ended()->set_playback(order_.handle);
  link_->send(event);
}

void Screening::tell(const viewing::Marked& marked) {
  const Replay& replay = ticket_->performance().show().replay;
  plugin::Response event;
  plugin::Marked& out = *event.mutable_marked();
  out.set_playback(order_.handle);
  out.set_tick(marked.mark.tick - replay.first_tick());
  *out.mutable_mark() = write(marked.mark, replay, marked.place);
  link_->send(event);
}

void Screening::tell(const viewing::Left& left, bool last) {
  if (left.why == Exit::failed && !left.detail.empty()) {
    link_->warn(fmt::format("playback {} failed for {}: {}", order_.handle, left.viewer.to_string(),
                            left.detail));
  }
  plugin::Response event;
  plugin::Left& out = *event.mutable_left();
  out.set_playback(order_.handle);
  out.set_viewer(left.viewer.to_string());
  out.set_reason(reason_of(left.why));
  out.set_last(last);
  link_->send(event);
}

}  // namespace afterimage::api
