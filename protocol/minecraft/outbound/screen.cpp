#include "minecraft/outbound/screen.hpp"

#include <utility>

namespace afterimage::minecraft {

Screen::Screen(Outlet& outlet, const RegistryIds& ids, Troupe::Naming naming)
    : outlet_{&outlet},
      ids_{&ids},
      lexicon_{outlet.version(), ids},
      troupe_{outlet, lexicon_, pace_, ground(), std::move(naming)},
      soundtrack_{outlet, pace_},
      cracks_{outlet},
      foley_{soundtrack_, lexicon_, troupe_, pace_, ground()},
      effects_{outlet, lexicon_, troupe_, cracks_, soundtrack_} {}

BlockAt Screen::ground() const {
  return [this](BlockPos at) { return block_at(at); };
}

void Screen::end_frame() {
  soundtrack_.end_frame();
}

void Screen::frame(Tick tick) {
  soundtrack_.end_frame();
  // In slow motion several frames have one tick, and go the way of the first.
  const bool backwards = tick == pace_.tick ? pace_.backwards : tick < pace_.tick;
  pace_ = {.tick = tick, .backwards = backwards, .cut = false};
  if (backwards) {
    cracks_.mend_all();
  }
}

void Screen::cut() {
  pace_.cut = true;
  pace_.backwards = false;
  soundtrack_.forget();
  effects_.forget();
  cracks_.mend_all();
  troupe_.clear_corpses();
}

void Screen::jump() {
  cut();
}

void Screen::scene(const Scene& /*scene*/, BlockPos /*anchor*/) {
  cut();
}

void Screen::close() {
  cut();
  Screen::camera({});
  replay_.reset();
  lexicon_ = Lexicon{outlet_->version(), *ids_};  // Each playback has its own count of stand-ins.
}

void Screen::camera(const Camera& camera) {
  camera_ = camera;
  soundtrack_.mute(!camera.sounds);
  troupe_.silence(!camera.sounds);
}

void Screen::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  troupe_.spawn(index, actor, sample);
}

void Screen::arrived(ActorIndex index) {
  foley_.arrive(index);
}

void Screen::move(ActorIndex index, const Sample& sample, bool teleported) {
  foley_.move(index, sample, teleported);
  troupe_.move(index, sample, teleported);
}

void Screen::track(std::optional<ActorIndex> owner, std::string_view name,
                   const Value<ActorIndex>& value) {
  if (owner) {
    troupe_.track(*owner, name, value);
  }
}

void Screen::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  notice(mark);
  if (mark.kind == marks::chat) {
    // The dead and the far away speak too, and have no role.
    effects_.chat(mark.actor ? &replay_->actor(*mark.actor) : nullptr, mark.text);
  } else {
    foley_.mark(mark, place);
    effects_.show(mark, place);
  }
}

void Screen::despawn(ActorIndex index) {
  foley_.despawn(index);
  cracks_.mend(index);
  troupe_.despawn(index);
}

}  // namespace afterimage::minecraft
