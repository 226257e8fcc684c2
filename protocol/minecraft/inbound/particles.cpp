#include "minecraft/inbound/particles.hpp"

#include <string_view>
#include <unordered_map>

#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"

namespace afterimage::minecraft::inbound::layout {

void particle(Packet& in) {
  static constexpr Layout colour = changed<768, all<f32, f32, f32>, i32>;
  static const std::unordered_map<std::string_view, Layout> options{
      {"block", varint},
      {"block_crumble", varint},
      {"block_marker", varint},
      {"dragon_breath", since<773, f32>},
      {"dust", all<colour, f32>},
      {"dust_color_transition", all<colour, colour, f32>},
      {"dust_pillar", varint},
      {"effect", since<773, i32, f32>},
      {"entity_effect", i32},
      {"falling_dust", varint},
      {"flash", since<773, i32>},
      {"instant_effect", since<773, i32, f32>},
      {"item", inner_item},
      {"sculk_charge", f32},
      {"shriek", varint},
      {"tinted_leaves", i32},
      {"trail", all<vec3, i32, since<769, varint>>},
      {"vibration", all<one_of<position, all<varint, f32>>, varint>},
  };

  const std::string_view name = in.known(in.version().particles().name(in.varint()));
  if (const auto found = options.find(without_namespace(name)); found != options.end()) {
    found->second(in);
  }
}

}  // namespace afterimage::minecraft::inbound::layout
