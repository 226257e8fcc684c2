#include "feed_state.hpp"

#include <algorithm>
#include <cmath>

#include "limits.hpp"

namespace afterimage {

Value<ActorId> Tracks::Track::value() const {
  return std::visit([](const auto& value) { return Value<ActorId>{value}; }, held);
}

Result<bool> Tracks::set(std::string_view name, const Value<ActorId>& value) {
  auto track = std::ranges::find(tracks_, name, &Track::name);
  if (value == (track == tracks_.end() ? Value<ActorId>{} : track->value())) {
    return false;
  }
  if (Result<> checked = check_track(name, value); !checked) {
    return fail(checked.error());
  }
  if (track == tracks_.end()) {
    if (tracks_.size() == max_tracks_an_owner) {
      return fail(Errc::limit, "an actor or a world has more than 64 tracks");
    }
    track = tracks_.insert(track, {.name = std::string{name}});
  }
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::same_as<Held, std::string_view>) {
          // Assigning to the string that is there keeps its memory.
          auto* text = std::get_if<std::string>(&track->held);
          (text ? *text : track->held.emplace<std::string>()) = held;
        } else {
          track->held = held;
        }
      },
      value);
  track->changed = true;
  return true;
}

bool Tracks::is_near(std::string_view name, double number, double tolerance) const {
  const auto track = std::ranges::find(tracks_, name, &Track::name);
  const double* held = track == tracks_.end() ? nullptr : std::get_if<double>(&track->held);
  return held != nullptr && std::abs(*held - number) <= tolerance;
}

void Tracks::open_next_tick() {
  for (Track& track : tracks_) {
    track.changed = false;
  }
}

Result<FeedState::Body*> FeedState::touch(ActorId id) {
  Body* body = find(id);
  if (body == nullptr) {
    return fail(Errc::invalid, "an actor was used after it was removed from the feed");
  }
  touch(*body);
  return body;
}

Result<> FeedState::set(ActorId id, std::string_view track, const Value<ActorId>& value) {
  return touch(id).and_then([&](Body* body) {
    return body->tracks.set(track, value).map([body](bool changed) { body->revised |= changed; });
  });
}

Result<> FeedState::set(WorldId world, std::string_view track, const Value<ActorId>& value) {
  return land(world).tracks.set(track, value).map([](bool /*changed*/) {});
}

Result<> FeedState::accept(const Mark& mark) {
  if (Result<> checked = check(mark); !checked) {
    return checked;
  }
  const auto number = [&](std::size_t index) {
    return index < mark.numbers.size() ? Value<ActorId>{mark.numbers[index]} : Value<ActorId>{};
  };

  if (mark.kind == marks::server) {
    Result<> result;
    for (std::size_t i = 0; result && i < lands.size(); ++i) {
      const auto world = static_cast<WorldId>(i);
      result = set(world, tracks::tps, number(0)).and_then([&] {
        return set(world, tracks::mspt, number(1));
      });
    }
    return result;
  }
  if (!mark.actor) {
    return {};
  }
  if (mark.kind == marks::equip) {
    const auto item = mark.text.empty() ? Value<ActorId>{} : Value<ActorId>{mark.text};
    return set(*mark.actor, tracks::equipment[static_cast<std::size_t>(mark.number(0))], item);
  }
  if (mark.kind == marks::mount && mark.target) {
    return set(*mark.actor, tracks::mount, *mark.target);
  }
  if (mark.kind == marks::dismount) {
    return set(*mark.actor, tracks::mount, {});
  }
  if (mark.kind == marks::ping) {
    return set(*mark.actor, tracks::ping, number(0));
  }
  return {};
}

}  // namespace afterimage
