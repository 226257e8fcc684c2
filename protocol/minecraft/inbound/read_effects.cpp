// The packets that make a noise or a flash.

#include <string>
#include <utility>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/particles.hpp"
#include "minecraft/inbound/readers.hpp"
#include "minecraft/world_events.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

/// Plugins play these two for menus and notices, which were meant for one player alone.
constexpr std::size_t master_category = 0;
constexpr std::size_t ui_category = 10;

/// As many as fit in a frame.
constexpr std::size_t max_blocks_reached = 700'000;

std::string read_sound_name(Packet& in) {
  const std::int32_t id = in.varint();
  if (id > 0) {
    return std::string{in.known(in.version().sounds().name(id - 1))};
  }
  in.require(id == 0);
  std::string name = in.text();
  layout::maybe<layout::f32>(in);  // How far it carries.
  return name;
}

void qualify_attacks(const Mark& sound, View& view) {
  if (sound.place && sound.text == "minecraft:entity.player.attack.sweep") {
    view.blows.qualify(*sound.place, marks::Hit::sweep);
  } else if (sound.place && sound.text == "minecraft:entity.player.attack.knockback") {
    view.blows.qualify(*sound.place, marks::Hit::knockback);
  }
}

/// The sound of a wind charge's blast, which is all that tells it from a bomb's. Otherwise empty.
std::string read_gust_sound(Packet& in) {
  std::string name = read_sound_name(in);
  return name.ends_with("wind_burst") ? std::move(name) : std::string{};
}

/// `read_source` gives the mark its place or its actor. A sound from nowhere is not heard.
template <class ReadSource>
void read_sound(Packet& in, View& view, ReadSource read_source) {
  Mark mark{.kind = marks::sound, .text = read_sound_name(in)};
  const std::size_t category = in.at_most(ui_category);
  read_source(mark);
  mark.numbers = {in.real(), in.real(), static_cast<double>(category)};
  layout::i64(in);  // The seed.
  const bool shared = category != master_category && category != ui_category;
  if (in.done() && shared && (mark.place || mark.actor)) {
    qualify_attacks(mark, view);
    view.overhear(std::move(mark));
  }
}

/// In 767 the client clears the blocks itself, and is told whether to.
void read_explosion_with_blocks(Packet& in, View& view) {
  using namespace layout;
  const Vec3 centre = in.point();
  const double power = in.real();
  const auto offset = [&] { return std::int64_t{in.fixed<std::int8_t>()}; };
  const auto reached =
      in.list(max_blocks_reached, [&] { return BlockPos{offset(), offset(), offset()}; });
  const Vec3 push{in.fixed<float>(), in.fixed<float>(), in.fixed<float>()};
  const std::size_t does = in.at_most(3);  // Keep, destroy, destroy and drop less, or trigger.
  all<particle, particle>(in);
  std::string gust = read_gust_sound(in);
  if (!in.done()) {
    return;
  }

  view.knock_own(push);
  const bool destroys = does == 1 || does == 2;
  view.overhear({.kind = destroys ? marks::explosion : marks::blast,
                 .place = centre,
                 .numbers = {power},
                 .text = std::move(gust)});
  if (destroys) {
    for (const BlockPos block : reached) {
      view.ground.change(BlockPos::containing(centre) + block, "minecraft:air");
    }
  }
}

/// From 768 the blocks come as ordinary changes.
void read_explosion_alone(Packet& in, View& view) {
  using namespace layout;
  Mark mark{.place = in.point()};
  if (in.since(773)) {
    mark.numbers = {in.real()};
    i32(in);  // How many blocks it reached.
  }
  const Vec3 push = in.boolean() ? in.vec3() : Vec3{};
  particle(in);
  mark.text = read_gust_sound(in);
  mark.kind = mark.text.empty() ? marks::explosion : marks::blast;
  since<773, list<particle, f32, f32, varint>>(in);
  if (in.done()) {
    view.knock_own(push);
    view.overhear(std::move(mark));
  }
}

}  // namespace

void explosion(Packet& in, View& view) {
  if (in.since(768)) {
    read_explosion_alone(in, view);
  } else {
    read_explosion_with_blocks(in, view);
  }
}

void sound_effect(Packet& in, View& view) {
  const auto eighths = [&] { return in.fixed<std::int32_t>() / 8.0; };
  read_sound(in, view, [&](Mark& mark) { mark.place = Vec3{eighths(), eighths(), eighths()}; });
}

void entity_sound_effect(Packet& in, View& view) {
  read_sound(in, view, [&](Mark& mark) { mark.actor = view.bodies.actor(in.varint()); });
}

void world_event(Packet& in, View& view) {
  const auto event = in.fixed<std::int32_t>();
  Mark mark{.kind = marks::world_event, .place = centre_of(in.position())};
  const auto data = in.fixed<std::int32_t>();
  in.boolean();  // Whether the whole server hears it.
  mark.numbers = {static_cast<double>(event), static_cast<double>(data)};
  if (const WorldEvent* known = WorldEvent::find(event);
      known && known->sort == WorldEvent::Sort::crumble) {
    mark.text = in.known(in.version().blocks().name(data));
  }
  if (in.done()) {
    view.overhear(std::move(mark));
  }
}

}  // namespace afterimage::minecraft::inbound::readers
