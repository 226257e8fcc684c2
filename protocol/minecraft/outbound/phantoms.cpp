#include "minecraft/outbound/phantoms.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "minecraft/outbound/entries.hpp"
#include "minecraft/outbound/spray.hpp"
#include "minecraft/text.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::string_view label_kind = "minecraft:armor_stand";

/// Far past those of any recording.
ActorIndex body_in(std::size_t lane) {
  return static_cast<ActorIndex>(0xFFFF'0000 + lane);
}

ActorIndex label_in(std::size_t lane) {
  return body_in(Phantoms::tints.size() + lane);
}

/// Teams hold names, so the runner's own would take the real player off theirs. No player's has a
/// space.
std::string alias_in(std::size_t lane) {
  return fmt::format("ghost {}", lane + 1);
}

}  // namespace

void Phantoms::draw(std::size_t lane, std::string_view name, Sample sample, bool teleported) {
  sample.flags = {.on_ground = sample.flags.on_ground, .invisible = true, .glowing = true};
  sample.pose = sample.pose == Pose::dying ? Pose::standing : sample.pose;
  const Sample label{.position = sample.position + Vec3{0, 1.8, 0}, .flags = {.invisible = true}};

  if (labelled_[lane]) {
    troupe_->move(body_in(lane), sample, teleported);
    troupe_->move(label_in(lane), label, teleported);
  } else {
    send_team(lane, true);
    troupe_->spawn(body_in(lane), {.name = alias_in(lane)}, sample);
    troupe_->spawn(label_in(lane), {.kind = std::string{label_kind}}, label);
  }
  // It is another entity if the server has taken its id.
  if (const std::int32_t id = troupe_->puppet(label_in(lane))->id();
      std::exchange(labelled_[lane], id) != id) {
    send_label(id, lane, name);
  }
}

/// The trail moves on by a point a tick, so each point is drawn again as its last speck fades.
void Phantoms::draw_trail(const Ghost& ghost) {
  constexpr std::size_t ticks_a_speck = 10;
  constexpr float sizes_a_block = 6;
  constexpr Vec3 off_the_ground{0, 0.1, 0};
  const GhostOptions& options = ghost.options();
  const std::span<const TrailPoint> trail = ghost.trail();
  for (std::size_t age = 0; age < trail.size(); age += ticks_a_speck) {
    const TrailPoint& point = trail[trail.size() - 1 - age];
    // Dust is opaque, so it fades by shrinking.
    const float size = sizes_a_block * options.trail.width * point.opacity / options.opacity;
    send_spray(*outlet_, {.particle = "dust",
                          .place = point.position + off_the_ground,
                          .colour = options.trail.colour,
                          .size = size});
  }
}

void Phantoms::remove(std::size_t lane) {
  if (std::exchange(labelled_[lane], std::nullopt)) {
    troupe_->despawn(body_in(lane));
    troupe_->despawn(label_in(lane));
    send_team(lane, false);
    outlet_->end_bundle();
  }
}

void Phantoms::send_team(std::size_t lane, bool wanted) {
  constexpr std::int32_t never = 1;
  outlet_->bundle(clientbound::Play::teams, [&](PacketWriter& out) {
    out.string("afterimage " + alias_in(lane));
    out.byte(wanted ? 0 : 1);
    if (!wanted) {
      return;
    }
    write_text(out, {});
    out.byte(0);                            // No friendly fire, and no seeing the invisible.
    for (int rule = 0; rule < 2; ++rule) {  // When names are shown, and when bodies push.
      if (outlet_->since(770)) {
        out.varint(never);
      } else {
        out.string("never");
      }
    }
    out.varint(tints[lane].id);
    write_text(out, {});  // No prefix,
    write_text(out, {});  // and no suffix.
    out.count(1);
    out.string(alias_in(lane));
  });
}

void Phantoms::send_label(std::int32_t entity, std::size_t lane, std::string_view name) {
  constexpr std::uint8_t takes_no_room = 0x10;
  const EntityKind& kind = *outlet_->version().entities().find(label_kind);
  Entries entries{outlet_->version(), kind};
  entries.name(name, tints[lane].name);
  entries.boolean("custom_name_visible", true);
  entries.byte("client_flags", takes_no_room);
  entries.send(*outlet_, entity);
}

}  // namespace afterimage::minecraft
