#include "minecraft/outbound/screen.hpp"

#include <utility>

#include "minecraft/outbound/effects.hpp"

namespace afterimage::minecraft {

Screen::Screen(Outlet& outlet, const RegistryIds& ids, Troupe::Naming naming)
    : outlet_{&outlet},
      ids_{&ids},
      lexicon_{outlet.version()},
      troupe_{outlet, lexicon_, std::move(naming)} {}

void Screen::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  troupe_.spawn(index, actor, sample);
}

void Screen::move(ActorIndex index, const Sample& sample, bool teleported) {
  troupe_.move(index, sample, teleported);
}

void Screen::track(std::optional<ActorIndex> owner, std::string_view name,
                   const Value<ActorIndex>& value) {
  if (owner) {
    troupe_.track(*owner, name, value);
  }
}

void Screen::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  play_mark(*outlet_, *ids_, lexicon_, troupe_, mark, place);
}

}  // namespace afterimage::minecraft
