#pragma once

#include <optional>

#include <afterimage/mark.hpp>

#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/outlet.hpp"
#include "minecraft/outbound/troupe.hpp"
#include "minecraft/registry_ids.hpp"

namespace afterimage::minecraft {

/// Sends what a mark looks and sounds like, if anything.
void play_mark(Outlet& outlet, const RegistryIds& ids, Lexicon& lexicon, Troupe& troupe,
               const RecordedMark& mark, std::optional<Vec3> place);

}  // namespace afterimage::minecraft
