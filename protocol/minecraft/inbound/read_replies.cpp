// The packets that a live client sends.

#include <string>
#include <utility>
#include <vector>

#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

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

/// From 770 a click has hashes in place of an item's components.
std::string_view read_clicked_item(Packet& in) {
  using namespace layout;
  if (!in.since(770)) {
    return read_item(in);
  }
  if (!in.boolean()) {
    return {};
  }
  const std::string_view name = in.known(in.version().items().name(in.varint()));
  all<varint, list<varint, i32>, list<varint>>(in);
  return name;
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
  const std::int32_t window = readers::read_window(in);
  all<varint, bytes<3>, varint>(in);  // The window's revision, and the slot, button and mode.
  const auto changes = in.list(max_changed_slots, [&] {
    return std::pair{in.fixed<std::int16_t>(), read_clicked_item(in)};
  });
  read_clicked_item(in);  // What is on the cursor.
  if (in.done() || in.rest_hidden()) {
    for (const auto& [slot, item] : changes) {
      view.self->inventory.set(window, slot, item);
    }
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
