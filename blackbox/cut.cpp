// From a snapshot to its window and its scenes.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/black_box.hpp>

#include "clip.hpp"
#include "cutter.hpp"
#include "geometry.hpp"

namespace afterimage {
namespace {

/// In blocks. A pearl thrown on the flat goes less than half as far.
constexpr double far_jump = 128;

struct Footprint {
  Tick tick;
  WorldId world;
  BlockPos at;
};

/// What one pass over the history learns of a subject.
struct Trail {
  std::string name;
  std::vector<Footprint> footprints;  ///< For each tick at which it was there, or died on arriving.
  std::optional<Tick> end;            ///< When the capture was asked for, or the subject left.

  void add(const SnapshotState& /*snapshot*/, const Rerun& /*rerun*/, Tick tick, Anchor place) {
    footprints.push_back({tick, place.world, place.at});
  }

  void add(const SnapshotState& snapshot, const Rerun& rerun, Tick tick, Uuid uuid) {
    const auto body = std::ranges::find_if(
        rerun.bodies(), [&](const Rerun::Body& b) { return b.actor && b.actor->uuid == uuid; });
    if (body == rerun.bodies().end() || snapshot.hidden.contains(uuid)) {
      return;
    }
    end = tick <= snapshot.asked ? tick : end;
    const bool dies = std::ranges::any_of(rerun.marks(), [&](const FeedState::MarkEvent& event) {
      return event.mark.kind == marks::death && rerun.find(event.mark.actor) == &*body;
    });
    // One who dies falls where they were, though they be respawned at once. If they are killed as
    // they arrive, the death is all that places them.
    const bool was_there = !footprints.empty() && footprints.back().tick == tick - 1;
    if (dies ? !was_there && is_placed(body->standing) : body->is_there()) {
      name = body->actor->name.empty() ? body->actor->kind : body->actor->name;
      footprints.push_back({tick, body->world, body->block()});
    }
  }
};

/// Finds those who are hidden now, or were concealed for all of their time in the window.
class Register {
 public:
  explicit Register(const std::set<Uuid>& hidden) : hidden_{&hidden} {}

  void add(const Rerun::Body& body) {
    const Uuid& uuid = body.actor->uuid;
    if (is_concealed(body.standing) || hidden_->contains(uuid)) {
      concealed_.emplace(uuid, body.actor->name);
    } else {
      seen_.insert(uuid);
    }
  }

  Secrets secrets(const Sieve& sieve) const {
    Secrets secrets{.uuids = *hidden_, .sieve = sieve};
    for (const auto& [uuid, name] : concealed_) {
      if (!seen_.contains(uuid)) {
        secrets.names.insert(name);
      }
    }
    return secrets;
  }

 private:
  const std::set<Uuid>* hidden_;
  std::set<std::pair<Uuid, std::string_view>> concealed_;
  std::set<Uuid> seen_;
};

bool is_far(BlockPos from, BlockPos to) {
  return length((to - from).corner()) > far_jump;
}

std::vector<Shot> shots_along(const Trail& trail, Tick first, Tick last, int radius) {
  std::vector<Shot> shots;
  for (const auto& [tick, world, at] : trail.footprints) {
    if (tick < first || tick > last) {
      continue;
    }
    if (!shots.empty() && shots.back().world == world && !is_far(shots.back().route.end(), at)) {
      shots.back().route.extend(at);
      continue;
    }
    if (!shots.empty()) {
      shots.back().last = tick - 1;
    }
    shots.push_back({tick, last, world, Route{at, radius}});
  }
  return shots;
}

std::string name_of(BlockPos at) {
  return std::to_string(at.x) + "," + std::to_string(at.y) + "," + std::to_string(at.z);
}

Header header_for(const SnapshotState& snapshot, const Trail& trail, Tick first) {
  Header header = snapshot.options.header;
  header.captured = true;
  header.kind = header.kind.empty() ? "capture" : header.kind;
  header.label = header.label.empty() ? trail.name : header.label;
  header.started = header.started.value_or(
      *snapshot.options.now -
      UtcTime::duration{(snapshot.asked - first) * 1000 / snapshot.history->tick_rate});
  return header;
}

}  // namespace

Result<Replay> Snapshot::cut(const Sieve& sieve) const {
  const SnapshotState& snapshot = *state_;
  if (!snapshot.history) {
    return fail(Errc::invalid, "the window is empty: the black box holds no ticks");
  }
  const History& history = *snapshot.history;
  const auto ticks_in = [&](std::chrono::seconds time) { return time.count() * history.tick_rate; };
  const std::chrono::seconds window = snapshot.settings.window;
  const std::chrono::seconds before = std::min(snapshot.options.before.value_or(window), window);
  const Tick earliest = std::max(history.first, snapshot.asked - ticks_in(window) + 1);
  const Tick latest = std::min(history.last, snapshot.asked + ticks_in(snapshot.options.after));

  Rerun rerun{history};
  GroundLog ground{history};
  Register everybody{snapshot.hidden};
  Clip clip{snapshot.options.channels, history.open_channels};
  Trail trail;
  if (const auto* place = std::get_if<Anchor>(&snapshot.subject)) {
    trail.name = name_of(place->at);
  }
  for (Tick tick = earliest; tick <= latest; ++tick) {
    rerun.advance_to(tick);
    ground.add(tick, rerun.ground());
    clip.add(tick, rerun.channel_records());
    for (const Rerun::Body& body : rerun.bodies()) {
      if (body.actor && (body.revised || tick == earliest)) {
        everybody.add(body);
      }
    }
    std::visit([&](auto subject) { trail.add(snapshot, rerun, tick, subject); }, snapshot.subject);
  }
  if (latest < history.last) {  // The last commit skipped past the end.
    rerun.advance_to(history.last);
    ground.add(history.last, rerun.ground());
  }

  const Tick end = trail.end.value_or(snapshot.asked);
  const Tick last = std::min(latest, end + ticks_in(snapshot.options.after));
  const int radius = snapshot.options.radius.value_or(snapshot.settings.radius);
  const auto shots_from = [&](Tick first) -> Result<std::vector<Shot>> {
    if (std::vector<Shot> shots = shots_along(trail, first, last, radius); !shots.empty()) {
      return shots;
    }
    return fail(Errc::invalid,
                "the window is empty: the black box has nothing of that subject in the last " +
                    std::to_string(before.count()) + " seconds");
  };
  return shots_from(end - ticks_in(before) + 1)
      .and_then(
          [&](const std::vector<Shot>& shots) { return clip.start(shots.front().first, last); })
      .and_then([&](Tick first) {
        return shots_from(first).map([&](std::vector<Shot>&& shots) {
          shots.front().first = first;  // A keyframe may come before the subject does.
          return record_shots(snapshot, header_for(snapshot, trail, first), shots,
                              everybody.secrets(sieve), rerun, ground);
        });
      });
}

}  // namespace afterimage
