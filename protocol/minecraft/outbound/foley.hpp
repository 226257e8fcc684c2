#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <afterimage/mark.hpp>

#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/soundtrack.hpp"
#include "minecraft/outbound/troupe.hpp"

namespace afterimage::minecraft {

/// Finds the sound for each thing that happens in a playback. A client makes next to none for
/// another body, whether it walks, is hurt or dies: it leaves that to the server.
///
/// It hears of each thing but an arrival before the troupe does.
class Foley {
 public:
  /// All that is given by reference must outlive it.
  Foley(Soundtrack& soundtrack, Lexicon& lexicon, Troupe& troupe, const Pace& pace,
        BlockAt block_at)
      : soundtrack_{&soundtrack},
        lexicon_{&lexicon},
        troupe_{&troupe},
        pace_{&pace},
        block_at_{std::move(block_at)} {}

  void arrive(ActorIndex index);
  void move(ActorIndex index, const Sample& sample, bool teleported);
  void mark(const RecordedMark& mark, std::optional<Vec3> place);
  void despawn(ActorIndex index);

 private:
  void replay_sound(const RecordedMark& mark, Vec3 place);
  void attack(const RecordedMark& mark);
  void cry(const Troupe::Role& role, std::string_view what);
  void explode(const RecordedMark& mark, Vec3 place);
  void place_block(std::string_view block, Vec3 place);
  void step(const Actor& actor, Vec3 feet);
  /// The first of these that the client's version has.
  std::string first_known(std::initializer_list<std::string> sounds) const;

  Soundtrack* soundtrack_;
  Lexicon* lexicon_;
  Troupe* troupe_;
  const Pace* pace_;
  BlockAt block_at_;
};

}  // namespace afterimage::minecraft
