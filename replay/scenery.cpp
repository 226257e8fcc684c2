#include "scenery.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace afterimage {

bool is_scenery(const Actor& actor, Flags flags) {
  static constexpr auto kinds = std::to_array<std::string_view>(
      {"block_display", "item_display", "text_display", "interaction", "marker", "painting",
       "item_frame", "glow_item_frame"});
  const std::string_view kind = std::string_view{actor.kind}.substr(actor.kind.find(':') + 1);
  const bool is_hologram = kind == "armor_stand" && flags.invisible;
  return is_hologram || std::ranges::find(kinds, kind) != kinds.end();
}

}  // namespace afterimage
