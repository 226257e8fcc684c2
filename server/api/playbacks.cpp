#include "api/playbacks.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/values.hpp"
#include "limits.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_playbacks = 1024;

enum class Origin { catalog, upload };

/// A screening that has been stopped meanwhile is no longer there to be opened.
void open_when_loaded(Backstage& backstage, std::weak_ptr<Screening> screening, Origin origin,
                      std::function<Result<viewing::ShowPtr>()> make) {
  const auto open = [&programme = backstage.venue.programme, screening = std::move(screening),
                     origin](Result<viewing::ShowPtr> show) {
    if (show && origin == Origin::catalog) {
      show = programme.put_on(*show);
    }
    if (const std::shared_ptr<Screening> waiting = screening.lock()) {
      waiting->open(outcome_of(std::move(show)));
    }
  };
  backstage.errands.await(backstage.venue.programme.loader().load(std::move(make)), open);
}

}  // namespace

void Playbacks::play(const plugin::Play& play, const Outcome<std::shared_ptr<Parcel>>& file,
                     const Answer& answer) {
  forget_finished();
  Outcome<Screening::Order> order = file.and_then([&](const auto&) { return order_of(play); });
  if (!order) {
    answer(order.error());
    return;
  }
  order->claim = *file;
  const auto screening = screenings_[play.playback()] =
      std::make_shared<Screening>(backstage_->venue.programme, *link_, *std::move(order), answer);
  if (!*file) {
    fetch(play.id(), screening);
    return;
  }
  open_when_loaded(*backstage_, screening, Origin::upload, [parcel = *file] {
    return from_bytes(parcel->open()).and_then([](const Replay& replay) {
      const std::string& label = replay.header().label;
      return viewing::make_show(label.empty() ? "a recording" : label, replay);
    });
  });
}

Outcome<Screening::Order> Playbacks::order_of(const plugin::Play& play) const {
  if (play.playback() == 0 || screenings_.contains(play.playback())) {
    return refuse(Failure::INVALID, "a playback needs a handle that is not 0, and not in use");
  }
  if (play.viewers().empty() || play.recording_case() == plugin::Play::RECORDING_NOT_SET) {
    return refuse(Failure::INVALID, "a playback needs a viewer, and an id or a file");
  }
  if (screenings_.size() == max_playbacks ||
      std::cmp_greater(play.viewers_size(), Screening::most_viewers)) {
    return refuse(Failure::LIMIT, "a plugin may have 1024 playbacks, of 1024 viewers each");
  }

  using Way = viewing::Placement::Way;
  Screening::Order order{.handle = play.playback(),
                         .placement = {.way = play.stage() ? Way::stage : Way::best, .hold = true}};
  for (const std::string& viewer : play.viewers()) {
    const Result<Uuid> uuid = read_uuid(viewer);
    if (!uuid) {
      return refuse(uuid.error());
    }
    if (std::ranges::count(order.viewers, *uuid) == 0) {
      order.viewers.push_back(*uuid);
    }
  }
  for (const plugin::BlockPos& anchor : play.anchors()) {
    if (!in_range(order.placement.anchors.emplace_back(read(anchor)))) {
      return refuse(Failure::INVALID, "an anchor is more than 1,000,000,000 blocks out");
    }
  }
  return order;
}

void Playbacks::fetch(const std::string& id, const std::shared_ptr<Screening>& screening) {
  if (viewing::ShowPtr show = backstage_->venue.programme.running(id)) {
    screening->open(show);
    return;
  }
  const auto load = [backstage = backstage_,
                     weak = std::weak_ptr{screening}](const Result<Fetched>& fetched) {
    const std::shared_ptr<Screening> waiting = weak.lock();
    if (waiting && !fetched) {
      waiting->open(refuse(as_missing(fetched.error())));
    } else if (waiting) {
      open_when_loaded(*backstage, weak, Origin::catalog,
                       [fetched = *fetched] { return viewing::make_show(fetched); });
    }
  };
  backstage_->errands.await(backstage_->venue.store->fetch(id), load);
}

void Playbacks::control(const plugin::Control& control, const Answer& answer) {
  const auto found = screenings_.find(control.playback());
  if (found == screenings_.end() || found->second->is_over()) {
    answer(Refusal{Failure::NOT_FOUND, fmt::format("there is no playback {}", control.playback())});
    return;
  }
  found->second->control(control, answer);
}

void Playbacks::stop_all() {
  for (const auto& [handle, screening] : std::exchange(screenings_, {})) {
    screening->stop();
  }
}

void Playbacks::tick() {
  for (const auto& [handle, screening] : screenings_) {
    screening->tick();
  }
  forget_finished();
}

void Playbacks::forget_finished() {
  std::erase_if(screenings_, [](const auto& entry) { return entry.second->is_over(); });
}

}  // namespace afterimage::api
