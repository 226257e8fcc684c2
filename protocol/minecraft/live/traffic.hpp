#pragma once

// What each packet has to do with a client's world, and so with a stage.

#include "minecraft/ids.hpp"

namespace afterimage::minecraft::live {

/// The part of a client's world that a server's packet is about.
enum class Topic {
  none,      ///< Chat, the tab list, scores, maps, keep-alives: what outlasts a world.
  fleeting,  ///< Sounds, particles, titles: what is over by the time that they are back.
  session,
  chunks,
  entities,
  level,
  avatar,
  mixed,  ///< It depends on the packet's fields.
};

Topic topic_of(clientbound::Play packet);

/// Whether a client's packet is about something other than the world that it is in.
bool is_unworldly(serverbound::Play packet);

}  // namespace afterimage::minecraft::live
