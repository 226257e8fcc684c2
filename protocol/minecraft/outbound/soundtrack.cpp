#include "minecraft/outbound/soundtrack.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "geometry.hpp"

namespace afterimage::minecraft {

/// Sounds that tell of the same kind of event. A server may know better than we do which to play.
struct Soundtrack::Family {
  std::array<std::string_view, 2> parts;  ///< A member's name holds one of these.
  double within;                          ///< How far apart two tellings of one event can be.
};

namespace {

constexpr std::size_t max_cues = 64;
constexpr std::size_t max_unanswered = 256;
/// Two clients' accounts of one event, or a plugin's mark and its sound, can be this far apart.
constexpr std::int64_t ticks_between_tellings = 3;

}  // namespace

const Soundtrack::Family* Soundtrack::family_of(std::string_view name) {
  // A body that is known at second hand is a few ticks behind its sounds. A block is not.
  static constexpr auto families = std::to_array<Family>({
      {{"player.attack."}, 5},
      {{".hurt", ".death"}, 4},
      {{"shield.block"}, 4},
      {{"shield.break"}, 4},
      {{"potion.break"}, 4},
      {{".shoot", ".throw"}, 4},
      {{".explode", ".wind_burst"}, 2},
      {{"tnt.primed"}, 2},
      {{".teleport"}, 4},
      {{"totem.use"}, 4},
      {{".pickup"}, 4},
      {{".step"}, 1},
      {{".break"}, 0.9},
      {{".place", ".plant"}, 0.9},
  });
  const auto found = std::ranges::find_if(families, [name](const Family& family) {
    return std::ranges::any_of(family.parts, [name](std::string_view part) {
      return !part.empty() && name.find(part) != std::string_view::npos;
    });
  });
  return found == families.end() ? nullptr : &*found;
}

void Soundtrack::mute(bool muted) {
  muted_ = muted;
}

bool Soundtrack::admits(Source source, std::string_view name, Vec3 place) {
  const Family* family = family_of(name);
  if (muted_ || family == nullptr) {
    return !muted_;
  }
  const auto first_telling = std::ranges::find_if(unanswered_, [&](const Played& played) {
    const Vec3 way = played.place - place;
    return played.family == family && played.source != source && length(way) <= family->within;
  });
  if (first_telling != unanswered_.end()) {
    unanswered_.erase(first_telling);
    return false;
  }
  if (unanswered_.size() == max_unanswered) {
    unanswered_.pop_front();
  }
  unanswered_.push_back({family, source, place, pace_->tick});
  return true;
}

void Soundtrack::play(const Sound& sound) {
  send(Source::recorded, sound);
}

/// One body makes one sound of a family at a time: a sweep at three, or a death after its hurt.
void Soundtrack::cue(Sound sound) {
  const Family* family = family_of(sound.name);
  const auto earlier = std::ranges::find_if(cues_, [&](const Sound& other) {
    return other.place == sound.place && family_of(other.name) == family;
  });
  if (earlier != cues_.end()) {
    if (!earlier->name.ends_with(".death")) {
      *earlier = std::move(sound);
    }
  } else if (!muted_ && cues_.size() < max_cues) {
    cues_.push_back(std::move(sound));
  }
}

void Soundtrack::end_frame() {
  for (const Sound& sound : cues_) {
    send(Source::derived, sound);
  }
  cues_.clear();
  // Only now, so that however fast the playback goes, each frame is held against the one before.
  std::erase_if(unanswered_, [this](const Played& played) {
    return std::abs(pace_->tick - played.tick) >= ticks_between_tellings;
  });
}

void Soundtrack::forget() {
  cues_.clear();
  unanswered_.clear();
}

void Soundtrack::send(Source source, const Sound& sound) {
  const std::optional<std::int32_t> id = outlet_->version().sounds().id(sound.name);
  if (!id || !admits(source, sound.name, sound.place)) {
    return;
  }
  outlet_->bundle(clientbound::Play::sound_effect, [&](PacketWriter& out) {
    out.varint(*id + 1);
    out.varint(static_cast<std::int32_t>(sound.category));
    for (const double coordinate : {sound.place.x, sound.place.y, sound.place.z}) {
      out.fixed(static_cast<std::int32_t>(std::clamp(std::round(coordinate * 8), -0x1p30, 0x1p30)));
    }
    out.fixed(static_cast<float>(std::clamp(sound.volume, 0.0, 1000.0)));
    out.fixed(static_cast<float>(std::clamp(sound.pitch, 0.0, 2.0)));
    out.fixed(seed_ += 0x9E37'79B9'7F4A'7C15);  // Picks among its variants.
  });
}

}  // namespace afterimage::minecraft
