#include "minecraft/inbound/figures.hpp"

#include <algorithm>

namespace afterimage::minecraft::inbound {
namespace {

Sample sample_of(const Body& body) {
  Sample sample = body.sample;
  sample.flags.invisible = body.invisible || body.marker;
  if (body.spectating) {
    sample.presence = Presence::spectating;
  } else if (body.dead || body.adrift) {
    sample.presence = Presence::dead;
  }
  return sample;
}

/// A player is never told what they are wearing, so another's word beats our guess from their
/// inventory.
const Body& dresser_of(const Figure& figure) {
  const auto other = std::ranges::find_if_not(figure.bodies, &Body::is_own);
  return other != figure.bodies.end() ? **other : *figure.bodies.front();
}

}  // namespace

void Figures::join(Body& body) {
  const auto [place, is_new] = figures_.try_emplace(body.actor.uuid);
  Figure& figure = place->second;
  if (is_new) {
    figure.uuid = body.actor.uuid;
    figure.id = feed_->add(body.actor, sample_of(body), body.world);
    figure.world = body.world;
    introduce(body.actor);
  } else if (figure.bodies.empty()) {
    // To the feed, one who is removed and spawned again within a tick has never left.
    feed_->mark({.kind = marks::teleport, .actor = figure.id}, body.world);
    figure.fresh = true;
  }
  if (body.is_own()) {
    figure.quit.reset();
  }
  body.speaker = body.is_own() || figure.bodies.empty();
  if (body.speaker && !figure.bodies.empty()) {
    figure.bodies.front()->speaker = false;
  }
  figure.bodies.insert(body.speaker ? figure.bodies.begin() : figure.bodies.end(), &body);
  body.figure = &figure;
  body.id = figure.id;
  body.redescribed = true;
  figure.handed_over = figure.handed_over || &dresser_of(figure) == &body;
  touch(figure);
}

void Figures::leave(Body& body) {
  Figure& figure = *body.figure;
  if (figure.fresh && figure.bodies.size() == 1) {
    // It will have no body by the end of its first tick, yet that tick's marks may name it.
    write_identity(figure);
    feed_->update(figure.id, sample_of(body));
  }
  figure.handed_over = figure.handed_over || &dresser_of(figure) == &body;
  std::erase(figure.bodies, &body);
  if (body.speaks() && !figure.bodies.empty()) {
    figure.bodies.front()->speaker = true;
    figure.bodies.front()->redescribed = true;
  }
  touch(figure);
}

void Figures::touch(Figure& figure) {
  if (!std::exchange(figure.changed, true)) {
    changed_.push_back(&figure);
  }
}

Figure* Figures::find(const Uuid& uuid) {
  const auto found = figures_.find(uuid);
  return found != figures_.end() ? &found->second : nullptr;
}

void Figures::end_tick() {
  for (Figure* figure : changed_) {
    if (!figure->bodies.empty()) {
      write_identity(*figure);
      feed_->update(figure->id, sample_of(*figure->bodies.front()));
      write_equipment(*figure);
      write_traits(*figure);
      write_mount(*figure);
    }
  }
  for (Figure* figure : changed_) {
    figure->fresh = figure->handed_over = figure->changed = false;
    if (figure->bodies.empty()) {
      remove(*figure);
    }
  }
  changed_.clear();
}

void Figures::write_identity(Figure& figure) {
  Body& speaker = *figure.bodies.front();
  if (std::exchange(figure.world, speaker.world) != speaker.world) {
    feed_->transfer(figure.id, speaker.world);
  }
  if (!std::exchange(speaker.redescribed, false)) {
    return;
  }
  // Others see a player for a moment after they have left, and a recording keeps only the last
  // description.
  if (figure.first_hand && !speaker.is_own()) {
    return;
  }
  figure.first_hand = speaker.is_own();
  feed_->describe(figure.id, speaker.actor);
  introduce(speaker.actor);
}

void Figures::introduce(const Actor& actor) const {
  if (on_player_ && actor.is_player() && !actor.name.empty()) {
    on_player_(actor);
  }
}

void Figures::write_equipment(Figure& figure) {
  const Equipment& worn = dresser_of(figure).equipment;
  for (std::size_t slot = 0; slot < worn.size(); ++slot) {
    const std::string_view item = worn[slot];
    if (item == figure.equipment[slot]) {
      continue;
    }
    figure.equipment[slot] = item;
    if (figure.fresh || figure.handed_over) {
      feed_->set(figure.id, tracks::equipment[slot], item.empty() ? Value<ActorId>{} : item);
    } else {
      feed_->mark({.kind = marks::equip,
                   .actor = figure.id,
                   .numbers = {static_cast<double>(slot)},
                   .text = std::string{item}},
                  figure.world);
    }
  }
}

void Figures::write_traits(Figure& figure) {
  const Traits::Tracks& traits = figure.bodies.front()->traits.tracks();
  if (traits == figure.traits) {
    return;
  }
  for (const auto& [track, value] : std::exchange(figure.traits, traits)) {
    if (!traits.contains(track)) {
      feed_->set(figure.id, track, {});
    }
  }
  for (const auto& [track, value] : traits) {
    feed_->set(figure.id, track, value);
  }
}

void Figures::write_mount(Figure& figure) {
  const Body* vehicle = figure.bodies.front()->vehicle;
  const std::optional<ActorId> mount = vehicle ? std::optional{vehicle->id} : std::nullopt;
  const std::optional<ActorId> was = std::exchange(figure.mount, mount);
  if (was == mount) {
    return;
  }
  if (was && !figure.fresh) {
    feed_->mark({.kind = marks::dismount, .actor = figure.id}, figure.world);
  }
  if (vehicle && !figure.fresh && !vehicle->figure->fresh) {
    feed_->mark({.kind = marks::mount, .actor = figure.id, .target = mount}, figure.world);
  } else {
    feed_->set(figure.id, tracks::mount, mount ? Value<ActorId>{*mount} : Value<ActorId>{});
  }
}

void Figures::remove(const Figure& figure) {
  if (figure.quit) {
    feed_->mark({.kind = marks::quit, .actor = figure.id, .text = *figure.quit}, figure.world);
  }
  feed_->remove(figure.id);
  figures_.erase(Uuid{figure.uuid});
}

}  // namespace afterimage::minecraft::inbound
