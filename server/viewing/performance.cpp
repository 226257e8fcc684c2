#include "viewing/performance.hpp"

#include <algorithm>
#include <chrono>

#include "venue.hpp"
#include "viewing/viewer.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::int64_t ticks_for_stragglers = std::chrono::seconds{3} / Service::period;
constexpr std::int64_t ticks_on_last_frame = std::chrono::seconds{2} / Service::period;
constexpr std::size_t most_events = 4096;
constexpr int most_moves_a_tick = 2;

}  // namespace

Ticket::Ticket(ShowPtr show, Placement placement)
    : performance_{std::make_shared<Performance>(std::move(show), std::move(placement), true)} {}

Ticket::~Ticket() {
  if (performance_) {
    performance_->end(Exit::stopped);
  }
}

Result<> Ticket::admit(Viewer& viewer) {
  return viewer.join(performance_, performance_->placement());
}

Performance::Performance(ShowPtr show, Placement placement, bool booked)
    : show_{std::move(show)},
      placement_{std::move(placement)},
      booked_{booked},
      playback_{show_->replay, placement_.anchors} {
  playback_.on_mark(
      [this](const RecordedMark& mark) { notify(Marked{mark, playback_.place_of(mark)}); });
  playback_.on_end([this] { notify(Ended{}); });
}

void Performance::dismiss(Viewer& viewer, Exit why, const std::string& detail) {
  std::erase(viewers_, &viewer);
  notify(Left{viewer.patron().uuid, why, detail});
}

void Performance::end(Exit why, const std::string& detail) {
  while (!viewers_.empty()) {
    viewers_.front()->leave(why, detail);
  }
}

void Performance::notify(Event event) {
  if (booked_ && (events_.size() < most_events || std::holds_alternative<Left>(event))) {
    events_.push_back(std::move(event));
  }
}

Result<> Performance::control(const std::function<Result<>()>& change) {
  const Tick before = playback_.tick();
  const Result<> changed = change();
  just_moved_ = just_moved_ || playback_.tick() != before;
  const Result<> drawn = draw();
  return changed ? drawn : changed;
}

Result<> Performance::move(const std::function<Result<>()>& change) {
  if (viewers_.size() > 1 && ++moves_ > most_moves_a_tick) {
    return refuse("The replay is being moved too quickly. Try again.");
  }
  return control(change);
}

Result<> Performance::adjust(const std::function<Result<>()>& change) {
  adjusted_ = viewers_.size() > 1;
  return adjusted_ ? change() : control(change);
}

Result<> Performance::draw() {
  Result<> drawn = playback_.draw();
  std::ranges::for_each(viewers_, &Viewer::end_frame);
  return drawn;
}

/// Once it has begun, it goes on for as long as anybody can see it.
bool Performance::waits() {
  const bool all_ready = std::ranges::all_of(viewers_, &Viewer::ready);
  waited_ = all_ready ? ticks_for_stragglers : waited_ + 1;
  return waited_ < ticks_for_stragglers || std::ranges::none_of(viewers_, &Viewer::ready);
}

void Performance::tick() {
  const bool has_drawn = std::exchange(just_moved_, false);
  const bool was_adjusted = std::exchange(adjusted_, false);
  moves_ = 0;
  if (waits() || has_drawn) {
    if (was_adjusted) {
      draw().or_else([this](const Error& error) { give_up(error); });
    }
    return;
  }
  if (const Result<> played = playback_.advance(Service::period); !played) {
    give_up(played.error());
    return;
  }
  const bool over = playback_.tick() == playback_.replay().last_tick() && playback_.speed() > 0 &&
                    !playback_.paused() && !playback_.looping();
  ticks_over_ = over ? ticks_over_ + 1 : 0;
  if (!placement_.hold && ticks_over_ > ticks_on_last_frame) {
    end(Exit::finished, booked_ ? "" : "That was the end of the replay.");
  }
}

/// Those who have nowhere else to be may stay, and seek past the damage.
void Performance::give_up(const Error& error) {
  Viewer& first = *viewers_.front();
  if (booked_ || first.auditorium().live()) {
    end(Exit::failed, first.complaint(error));
  } else if (!playback_.paused()) {
    playback_.pause();
    for (Viewer* viewer : viewers_) {
      viewer->complain(error);
    }
  }
}

}  // namespace afterimage::viewing
