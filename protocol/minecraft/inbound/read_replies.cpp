// The packets that a live client sends.

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "geometry.hpp"
#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"
#include "minecraft/item.hpp"

namespace afterimage::minecraft::inbound::replies {
namespace {

constexpr std::size_t max_changed_slots = 128;

void finish_stride(Stride stride, Packet& in, View& view) {
  stride.on_ground = (in.byte() & 1) != 0;
  if (in.done()) {
    view.stride(stride);
  }
}

void time_answer(Stopwatch::Kind kind, std::int64_t id, const Packet& in, View& view) {
  const Body* body = view.own_body();
  if (!body || !in.done()) {
    return;
  }
  if (const auto taken = view.self->stopwatch.answer(kind, id, view.realm.listener->now())) {
    view.realm.feed.set(body->id, tracks::ping, *taken);
  }
}

/// From 770 a click has hashes in place of an item's components. Before that they are not believed
/// either, or a client could fill a recording's table of names with colours of its own making.
Inventory::Change read_clicked_item(std::int16_t slot, Packet& in, const View& view) {
  if (!in.since(770)) {
    const auto [claimed, count] = read_stack(in, view.registries);
    const Item item = Item::parse(claimed);
    return {slot,
            {Item{.name = item.name, .glint = item.glint}.to_string(), count},
            item.name != claimed};
  }
  if (!in.boolean()) {
    return {slot};
  }
  Item item{.name = in.known(in.version().items().name(in.varint()))};
  bool hides_looks = false;
  const std::int32_t count = in.varint();
  in.each([&] {
    const std::string_view component =
        in.version().item_components().name(in.varint()).value_or("");
    layout::i32(in);
    hides_looks = hides_looks || changes_looks(component);
    item.glint = component == "minecraft:enchantments" ? true : item.glint;
  });
  layout::list<layout::varint>(in);
  return {slot, {item.to_string(), count}, hides_looks};
}

/// Null unless the client's own player is alive and in the game. A client can ask for anything, and
/// must not be credited with what others then do.
const Body* able_body(const View& view) {
  const Body* own = view.bodies.find(view.own_id);
  return own && !own->dead && !own->adrift && !own->spectating ? own : nullptr;
}

void note_attack(EntityId victim, const Packet& in, View& view) {
  const bool could_land = in.done() && able_body(view) != nullptr && !view.is_own(victim);
  if (Body* body = could_land ? view.bodies.edit(victim) : nullptr) {
    body->clicked = view.realm.open;
  }
}

void attempt(Handiwork::Deed deed, BlockPos at, View& view) {
  constexpr double longest_arm = 10;  // From the feet, with room to spare in creative mode.
  const Body* own = able_body(view);
  if (own == nullptr) {
    return;
  }
  if (const Vec3 way = readers::centre_of(at) - own->sample.position; length(way) <= longest_arm) {
    view.self->handiwork.attempt(deed, at, view.world, view.realm.feed, view.realm.open);
  }
}

}  // namespace

void position(Packet& in, View& view) {
  finish_stride({.position = in.point()}, in, view);
}

void position_look(Packet& in, View& view) {
  finish_stride({in.point(), read_float_look(in).wrapped()}, in, view);
}

void look(Packet& in, View& view) {
  finish_stride({.look = read_float_look(in).wrapped()}, in, view);
}

void flying(Packet& in, View& view) {
  finish_stride({}, in, view);
}

void teleport_confirm(Packet& in, View& view) {
  const std::int32_t id = in.varint();
  if (in.done() && view.self->teleport == id) {
    view.self->teleport.reset();
  }
  time_answer(Stopwatch::Kind::teleport, id, in, view);
}

void chunk_batch_received(Packet& in, View& view) {
  layout::f32(in);  // How many chunks a tick it would like.
  time_answer(Stopwatch::Kind::chunk_batch, 0, in, view);
}

void arm_animation(Packet& in, View& view) {
  const bool off_hand = in.at_most(1) == 1;
  const Body* body = view.own_body();
  // One a tick, or a client could fill the black box.
  if (body != nullptr && in.done() && !std::exchange(view.self->has_swung, true)) {
    view.mark({.kind = marks::swing,
               .actor = body->id,
               .numbers = off_hand ? std::vector{1.0} : std::vector<double>{}});
  }
}

/// From 775 an attack has a packet of its own.
void use_entity(Packet& in, View& view) {
  constexpr std::int32_t attacks = 1;
  const EntityId target = in.varint();
  const bool is_attack = !in.since(775) && in.varint() == attacks;
  in.skip(in.rest().size());
  if (is_attack) {
    note_attack(target, in, view);
  }
}

void attack(Packet& in, View& view) {
  const EntityId target = in.varint();
  note_attack(target, in, view);
}

/// A block that gives way at once is never said to be finished. A drop gets no answer.
void block_dig(Packet& in, View& view) {
  constexpr std::int32_t started = 0;
  constexpr std::int32_t finished = 2;
  constexpr std::int32_t dropped_stack = 3;
  constexpr std::int32_t dropped_one = 4;
  const std::int32_t status = in.varint();
  const BlockPos at = in.position();
  layout::all<layout::bytes<1>, layout::varint>(in);  // The face, and the number of this action.
  if (!in.done()) {
    return;
  }
  if (status == started || status == finished) {
    attempt(Handiwork::Deed::breaking, at, view);
  } else if ((status == dropped_stack || status == dropped_one) &&
             view.self->game_mode != spectator_mode) {
    view.self->inventory.drop(status == dropped_stack);
    readers::wear_inventory(view);
  }
}

/// The block goes against the face that was clicked, or in the place of grass and the like.
void block_place(Packet& in, View& view) {
  constexpr auto faces = std::to_array<BlockPos>(
      {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}});
  layout::varint(in);  // The hand.
  const BlockPos clicked = in.position();
  const BlockPos face = faces[in.at_most(faces.size() - 1)];
  in.skip(in.rest().size());
  if (in.done()) {
    attempt(Handiwork::Deed::placing, clicked, view);
    attempt(Handiwork::Deed::placing, clicked + face, view);
  }
}

void held_item_slot(Packet& in, View& view) {
  const auto slot = in.fixed<std::int16_t>();
  if (in.done()) {
    view.self->inventory.hold(slot);
    readers::wear_inventory(view);
  }
}

/// The client works out what a click does, and the server answers only if it disagrees.
void window_click(Packet& in, View& view) {
  using namespace layout;
  const std::int32_t window = read_window(in);
  all<varint, bytes<3>, varint>(in);  // The window's revision, and the slot, button and mode.
  auto changes = in.list(max_changed_slots,
                         [&] { return read_clicked_item(in.fixed<std::int16_t>(), in, view); });
  changes.push_back(read_clicked_item(Inventory::cursor, in, view));
  if (in.done() || in.rest_hidden()) {
    view.self->inventory.click(window, changes);
    readers::wear_inventory(view);
  }
}

/// In creative mode the server takes the client's word for an item, looks and all, and need not
/// answer. A slot below 0 is the ground.
void set_creative_slot(Packet& in, View& view) {
  const auto slot = in.fixed<std::int16_t>();
  Stack stack =
      read_stack(in, view.registries, in.since(770) ? Components::sized : Components::bare);
  if ((in.done() || in.rest_hidden()) && slot >= 0 && view.self->game_mode == creative_mode) {
    view.self->inventory.set(0, slot, std::move(stack));
    readers::wear_inventory(view);
  }
}

void keep_alive(Packet& in, View& view) {
  const auto id = in.fixed<std::int64_t>();
  time_answer(Stopwatch::Kind::keep_alive, id, in, view);
}

void pong(Packet& in, View& view) {
  const auto id = in.fixed<std::int32_t>();
  time_answer(Stopwatch::Kind::ping, id, in, view);
}

void chat_command(Packet& in, View& view) {
  const std::string line = in.text(max_string_length);
  in.skip(in.rest().size());  // The signatures, if it has any.
  if (in.done()) {
    view.realm.listener->commanded(view.self->actor, line);
  }
}

}  // namespace afterimage::minecraft::inbound::replies
