#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <afterimage/mark.hpp>

#include "minecraft/outbound/cracks.hpp"
#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/outlet.hpp"
#include "minecraft/outbound/soundtrack.hpp"
#include "minecraft/outbound/troupe.hpp"

namespace afterimage::minecraft {

/// Shows what marks look like. A client makes a noise for some of these packets, and gets plain
/// particles instead where the soundtrack does not admit that noise.
class Effects {
 public:
  /// All must outlive it.
  Effects(Outlet& outlet, Lexicon& lexicon, Troupe& troupe, Cracks& cracks, Soundtrack& soundtrack)
      : outlet_{&outlet},
        lexicon_{&lexicon},
        troupe_{&troupe},
        cracks_{&cracks},
        soundtrack_{&soundtrack} {}

  void show(const RecordedMark& mark, std::optional<Vec3> place);
  /// With no speaker it is the server's line.
  void chat(const Actor* speaker, std::string_view text);
  /// What follows has nothing to do with what came before.
  void forget() { last_sweep_.reset(); }

 private:
  void show_on_body(Puppet& body, const RecordedMark& mark);
  void show_at_place(Vec3 place, const RecordedMark& mark);

  void attack(const RecordedMark& mark);
  void hurt(const Puppet& victim, const RecordedMark& mark);
  void totem(Puppet& body, const RecordedMark& mark);
  void pickup(const Puppet& collector, const RecordedMark& mark);
  void crack(BlockPos at, const RecordedMark& mark);
  void world_event(BlockPos at, const RecordedMark& mark);
  void crumble(BlockPos at, std::int32_t event, const RecordedMark& mark);
  void send_event(BlockPos at, std::int32_t event, std::int32_t data, bool global = false);

  Outlet* outlet_;
  Lexicon* lexicon_;
  Troupe* troupe_;
  Cracks* cracks_;
  Soundtrack* soundtrack_;
  /// A sweep that hits three is three marks.
  std::optional<std::pair<ActorIndex, Tick>> last_sweep_;
};

}  // namespace afterimage::minecraft
