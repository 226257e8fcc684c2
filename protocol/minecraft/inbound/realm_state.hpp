#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "minecraft/inbound/climate.hpp"
#include "minecraft/inbound/echoes.hpp"
#include "minecraft/inbound/figures.hpp"
#include "minecraft/inbound/ground.hpp"
#include "minecraft/inbound/realm.hpp"
#include "minecraft/inbound/sections.hpp"

namespace afterimage::minecraft {

namespace inbound {
struct View;
}

/// What the views of one realm share.
struct Realm::State {
  State(Feed& target, Listener* live, bool with_system_messages);

  /// It outlasts their connection, for a capture of someone who has left.
  std::shared_ptr<Sightline> sightline_of(const Uuid& player);

  Feed& feed;
  Listener* listener;  ///< Null unless the server is live.
  bool system_messages;

  inbound::Figures figures;
  inbound::Leases leases;
  inbound::Climates climates{feed};
  inbound::Echoes echoes;
  inbound::SectionReader sections;
  std::map<Uuid, std::shared_ptr<Sightline>> sightlines;

  std::vector<inbound::View*> views;
  std::uint64_t views_made = 0;
  Tick open;  ///< The earliest that the next commit can be.
};

}  // namespace afterimage::minecraft
