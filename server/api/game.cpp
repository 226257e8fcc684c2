#include "api/game.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "api/mirror.hpp"
#include "api/values.hpp"
#include "limits.hpp"
#include "wording.hpp"

namespace afterimage::api {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_worlds = 10'000;
constexpr std::size_t max_open_bytes = std::size_t{256} << 20;
constexpr std::size_t bytes_an_item = 160;  // Besides its text, which is about as long as it came.
constexpr auto stall = 2s;

/// Whether a game can have counted so many ticks in this time. If not, it has restarted, or they
/// are another count. A game that is catching up runs fast.
bool could_pass(std::int64_t ticks, std::chrono::duration<double> time, int tick_rate) {
  return ticks > 0 && std::chrono::duration<double>(ticks) / tick_rate <= 2 * time + 10s;
}

}  // namespace

Game::Game(Venue& venue) : studio_{venue.studio}, box_{feed(), venue.settings.black_box} {}

Game::Game(Venue& venue, Terms terms)
    : terms_{std::move(terms)},
      own_studio_{
          std::make_unique<Studio>(venue.settings, *venue.store, venue.vitals, terms_.tick_rate)},
      studio_{own_studio_.get()},
      box_{feed(), venue.settings.black_box},
      mirror_{std::make_unique<Mirror>(*studio_)} {}

Game::~Game() = default;

Outcome<WorldId> Game::world(const std::string& name, const std::optional<std::string>& dimension) {
  if (std::max(name.size(), dimension.value_or("").size()) > max_name_size) {
    return refuse(Failure::LIMIT, "a world's name or dimension is longer than 1024 bytes");
  }
  const std::string whole_name = read_world(name);
  auto known = worlds_.find(whole_name);
  if (known == worlds_.end()) {
    if (worlds_.size() == max_worlds) {
      return refuse(Failure::LIMIT, "a feed has room for 10000 worlds");
    }
    const bool names_dimension =
        mirror_ && (whole_name == "minecraft:the_nether" || whole_name == "minecraft:the_end");
    const WorldId world =
        names_dimension ? feed().add_world({whole_name, whole_name}) : feed().world(whole_name);
    known = worlds_.emplace(whole_name, world).first;
  }
  return dimension ? feed().add_world({whole_name, *dimension}) : known->second;
}

Outcome<Anchor> Game::anchor(const plugin::Anchor& anchor) {
  const BlockPos at = read(anchor.at());
  if (!in_range(at)) {
    return refuse(Failure::INVALID, "an anchor is more than 1,000,000,000 blocks out");
  }
  return world(anchor.world()).map([at](WorldId world) { return Anchor{at, world}; });
}

Outcome<> Game::reserve(std::size_t bytes, std::size_t items) {
  const std::size_t wanted = bytes + items * bytes_an_item;
  if (reserved_ + wanted > max_open_bytes) {
    return refuse(Failure::LIMIT, "256 MiB of changes are waiting for a push that has a tick");
  }
  reserved_ += wanted;
  return {};
}

Outcome<> Game::close_tick(Member member, Tick tick) {
  if (terms_.clocked || (timekeeper_ && timekeeper_ != member && !is_stalled())) {
    return {};
  }
  if (!in_range(tick)) {
    return refuse(Failure::LIMIT, fmt::format("tick {} is beyond 2^53", tick.count));
  }
  if (std::exchange(timekeeper_, member) != member) {
    const bool follows_on =
        !last_tick_ ||
        could_pass(tick - *last_tick_, net::Clock::now() - committed_, terms_.tick_rate);
    shift_ = follows_on ? 0 : *last_tick_ + 1 - tick;
  }
  if (last_tick_ && tick + shift_ <= *last_tick_) {
    return refuse(Failure::INVALID, fmt::format("tick {} does not come after tick {}", tick.count,
                                                last_tick_->count - shift_));
  }
  return outcome_of(commit(tick + shift_));
}

void Game::leave(Member member) {
  if (timekeeper_ == member) {
    timekeeper_.reset();
  }
  if (mirror_) {
    mirror_->forget(member);
  }
}

void Game::tick() {
  if (!own_studio_) {
    reserved_ = 0;
    return;
  }
  if (terms_.clocked) {
    // One a turn, so that jitter skips none. Only a real delay is jumped over.
    const Tick due{(net::Clock::now() - started_) / Service::period - 3};
    const Result<> committed = commit(std::max(due, last_tick_ ? *last_tick_ + 1 : Tick{}));
    if (!committed && !std::exchange(warned_, true)) {
      spdlog::warn("{}: {}", printable(terms_.name), printable(committed.error().message));
    }
  } else if (is_stalled()) {
    studio_->flush();  // Or a capture would wait for as long as the game is paused.
  }
  studio_->tick();
}

Result<> Game::commit(Tick tick) {
  reserved_ = 0;
  mirror_->open_next_tick();
  studio_->prepare_tick();
  last_tick_ = tick;
  committed_ = net::Clock::now();
  return feed().commit(tick);
}

bool Game::is_stalled() const {
  return net::Clock::now() - committed_ > stall;
}

}  // namespace afterimage::api
