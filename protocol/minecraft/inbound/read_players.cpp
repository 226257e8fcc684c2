// The player list, and what players say.

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/metadata.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

constexpr std::size_t max_players = 16'384;

/// The fields that the entries of a `player_info` may have, in order: one bit each.
enum class Field { profile, chat_session, game_mode, listed, latency, display_name, order, hat };

struct Listing {
  Uuid uuid;
  std::optional<Profile> profile;
  std::optional<std::int32_t> game_mode;
  std::optional<std::int32_t> latency;
};

Listing read_listing(Packet& in, unsigned fields) {
  using namespace layout;
  const auto has = [&](Field field) { return (fields >> static_cast<int>(field) & 1) != 0; };
  const auto skip = [&](Field field, Layout value) { (has(field) ? value : nothing)(in); };

  Listing listing{.uuid = in.uuid()};
  if (has(Field::profile)) {
    listing.profile = read_profile(in);
  }
  skip(Field::chat_session, maybe<uuid, i64, string, string>);
  if (has(Field::game_mode)) {
    listing.game_mode = in.varint();
  }
  skip(Field::listed, boolean);
  if (has(Field::latency)) {
    listing.latency = in.varint();
  }
  skip(Field::display_name, maybe<nbt>);
  skip(Field::order, since<768, varint>);
  skip(Field::hat, since<769, boolean>);
  return listing;
}

void apply(const Listing& listing, View& view) {
  // As in the client, a player who is listed already keeps their profile.
  if (listing.profile) {
    view.players.try_emplace(listing.uuid, *listing.profile);
  }
  const auto listed = view.players.find(listing.uuid);
  if (listed == view.players.end()) {
    return;
  }
  Profile& profile = listed->second;
  if (listing.game_mode) {
    profile.spectating = listing.game_mode == spectator_mode;
  }
  const bool pinged = listing.latency >= 0 && listing.latency != profile.latency;
  if (pinged) {
    profile.latency = listing.latency;
  }

  Body* body = view.bodies.edit(listing.uuid);
  if (!body) {
    return;
  }
  view.dress(*body);
  body->redescribed = body->redescribed || listing.profile.has_value();
  if (pinged && body->speaks() && !body->is_own()) {
    const double latency = *profile.latency;
    view.mark({.kind = marks::ping, .actor = body->id, .numbers = {latency}});
  }
}

/// Whispers and team chat come in the same packet, under other types. `paper:raw` is public chat
/// that a plugin has formatted.
bool is_public(std::string_view chat_type) {
  constexpr auto types = std::to_array<std::string_view>(
      {"minecraft:chat", "minecraft:say_command", "minecraft:emote_command", "paper:raw"});
  return std::ranges::find(types, chat_type) != types.end();
}

/// Empty for a type that the packet spells out, since nothing tells who else was sent it.
std::string_view read_chat_type(Packet& in, const Registries& registries) {
  using namespace layout;
  static constexpr Layout decoration = all<string, list<varint>, nbt>;
  const std::int32_t id = in.varint();
  if (id > 0) {
    return registries.chat_type(id - 1);
  }
  all<decoration, decoration>(in);
  return {};
}

}  // namespace

Profile read_profile(Packet& in) {
  Profile profile{.name = in.text(16)};
  in.each([&] {
    const std::string_view name = in.string();
    const std::string_view value = in.string();
    const std::string_view signature = in.boolean() ? in.string(1024) : std::string_view{};
    if (name == "textures" && value.size() <= max_skin_size) {
      profile.skin = value;
      profile.skin_signature = signature;
    }
  });
  return profile;
}

void player_info(Packet& in, View& view) {
  const std::uint8_t fields = in.byte();
  const auto listings = in.list(max_players, [&] { return read_listing(in, fields); });
  const bool adds = !listings.empty() && listings.front().profile;
  in.require(!adds || view.players.size() + listings.size() <= max_players);
  if (in.done()) {
    for (const Listing& listing : listings) {
      apply(listing, view);
    }
  }
}

void player_remove(Packet& in, View& view) {
  const auto uuids = in.list(max_players, [&] { return in.uuid(); });
  if (!in.done()) {
    return;
  }
  for (const Uuid& uuid : uuids) {
    if (view.players.erase(uuid) > 0) {
      view.unlisted.push_back(uuid);
    }
  }
}

void player_chat(Packet& in, View& view) {
  using namespace layout;
  static constexpr Layout signature = bytes<256>;
  since<770, varint>(in);
  const Uuid sender = in.uuid();
  all<varint, maybe<signature>>(in);
  const std::string message = in.text(256);
  // Time, salt, the messages seen before it, a restyled copy, and what a filter hid.
  all<i64, i64, list<holder<signature>>, maybe<nbt>, one_of<nothing, nothing, list<i64>>>(in);
  const std::string_view type = read_chat_type(in, view.registries);
  const Nbt sender_name = Nbt::read(in);
  const Nbt recipient = in.boolean() ? Nbt::read(in) : Nbt{};
  if (!in.done() || !is_public(type) || recipient) {
    return;
  }

  const Figure* speaker = view.realm.figures.find(sender);
  if (speaker && !speaker->bodies.empty()) {
    view.overhear({.kind = marks::chat, .actor = speaker->id, .text = message});
    return;
  }
  // One who is out of sight is no actor, so the text has to say who spoke. On a live server they
  // may be hidden, which only an actor can be.
  if (view.self) {
    return;
  }
  const auto listed = view.players.find(sender);
  const std::string name =
      listed != view.players.end() ? listed->second.name : plain_name(sender_name);
  view.mark({.kind = marks::chat, .text = fmt::format("<{}> {}", name, message)});
}

}  // namespace afterimage::minecraft::inbound::readers
