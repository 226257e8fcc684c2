#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/outbound/outlet.hpp"
#include "minecraft/outbound/pace.hpp"

namespace afterimage::minecraft {

struct Sound {
  /// The game's numbers. The master is 0 and the interface is 10, and neither is ever played.
  enum class Category : std::uint8_t { music = 1, blocks = 4, mobs = 6, players = 7, voice = 9 };

  std::string name;
  Vec3 place;
  Category category = Category::players;
  double volume = 1;
  double pitch = 1;
};

/// What one client hears. A recording may hold a sound that the server sent, and also the mark from
/// which we derive a like sound. Of the two, it plays one.
class Soundtrack {
 public:
  enum class Source : std::uint8_t { recorded, derived };

  /// `outlet` and `pace` must outlive it.
  Soundtrack(Outlet& outlet, const Pace& pace) : outlet_{&outlet}, pace_{&pace} {}

  void mute(bool muted);
  bool muted() const { return muted_; }

  /// Plays a recorded sound.
  void play(const Sound& sound);
  /// Plays a derived sound at the end of the frame, by when any recorded one has had its turn.
  void cue(Sound sound);
  /// For a packet that makes a client play such a sound: whether it may be sent.
  bool admits(Source source, std::string_view name, Vec3 place);

  void end_frame();
  /// What follows has nothing to do with what came before.
  void forget();

 private:
  struct Family;
  struct Played {
    const Family* family;
    Source source;
    Vec3 place;
    Tick tick;
  };

  static const Family* family_of(std::string_view name);
  void send(Source source, const Sound& sound);

  Outlet* outlet_;
  const Pace* pace_;
  bool muted_ = false;
  std::vector<Sound> cues_;
  std::deque<Played> unanswered_;  // Lately played, and their doubles have not come.
  std::uint64_t seed_ = 0;
};

}  // namespace afterimage::minecraft
