// The packets that a server sends a player about that player alone.

#include <vector>

#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"
#include "minecraft/text.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

constexpr std::size_t max_slots = 256;

/// Before 768, the way to name a slot of the inventory whatever window is open.
constexpr std::int32_t no_window = -2;

}  // namespace

void wear_inventory(View& view) {
  if (Body* body = view.own_body()) {
    body->equipment = view.self->inventory.equipment();
  }
}

void update_health(Packet& in, View& view) {
  const float health = in.real();
  layout::all<layout::varint, layout::f32>(in);  // Food.
  if (Body* body = view.own_body(); body && in.done()) {
    view.heal(*body, health);
  }
}

void death_combat_event(Packet& in, View& view) {
  const EntityId player = in.varint();
  const Nbt message = Nbt::read(in);
  if (Body* body = view.own_body(); body && in.done() && view.is_own(player)) {
    view.kill(*body);
    view.blows.explain_death(body->id, plain_text(message));
  }
}

void held_item_slot(Packet& in, View& view) {
  const std::int32_t slot = in.since(769) ? in.varint() : in.byte();
  if (in.done()) {
    view.self->inventory.hold(slot);
    wear_inventory(view);
  }
}

void window_items(Packet& in, View& view) {
  const std::int32_t window = read_window(in);
  in.varint();  // The window's revision.
  const std::size_t size = in.at_most(max_slots);
  std::vector<Stack> stacks;
  while (stacks.size() < size && in.ok()) {
    stacks.push_back(read_stack(in, view.registries));
  }
  const Stack on_cursor = read_stack(in, view.registries);
  if (!in.done() && !in.rest_hidden()) {
    return;
  }
  view.self->inventory.open(window, size);
  for (std::int64_t slot = 0; const Stack& stack : stacks) {
    view.self->inventory.set(window, slot++, stack);
  }
  view.self->inventory.set(window, Inventory::cursor, on_cursor);
  wear_inventory(view);
}

void set_slot(Packet& in, View& view) {
  const std::int32_t window = read_window(in);
  in.varint();
  const auto slot = in.fixed<std::int16_t>();
  const Stack stack = read_stack(in, view.registries);
  if (!in.done() && !in.rest_hidden()) {
    return;
  }
  if (window == no_window && !in.since(768)) {
    view.self->inventory.set(slot, stack);
  } else {
    view.self->inventory.set(window, slot, stack);
  }
  wear_inventory(view);
}

void set_player_inventory(Packet& in, View& view) {
  const std::int32_t index = in.varint();
  const Stack stack = read_stack(in, view.registries);
  if (in.done() || in.rest_hidden()) {
    view.self->inventory.set(index, stack);
    wear_inventory(view);
  }
}

void keep_alive(Packet& in, View& view) {
  const auto id = in.fixed<std::int64_t>();
  if (in.done()) {
    view.self->stopwatch.ask(Stopwatch::Kind::keep_alive, id, view.realm.listener->now());
  }
}

void ping(Packet& in, View& view) {
  const auto id = in.fixed<std::int32_t>();
  if (in.done()) {
    view.self->stopwatch.ask(Stopwatch::Kind::ping, id, view.realm.listener->now());
  }
}

void chunk_batch_finished(Packet& in, View& view) {
  layout::varint(in);  // How many chunks it had.
  if (in.done()) {
    view.self->stopwatch.ask(Stopwatch::Kind::chunk_batch, 0, view.realm.listener->now());
  }
}

void system_chat(Packet& in, View& view) {
  const Nbt message = Nbt::read(in);
  const bool on_action_bar = in.boolean();
  if (in.done() && view.realm.system_messages && !on_action_bar) {
    view.overhear({.kind = marks::chat, .text = plain_text(message)});
  }
}

void kick_disconnect(Packet& in, View& view) {
  const Nbt reason = Nbt::read(in);
  if (in.done()) {
    view.self->farewell = plain_text(reason);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
