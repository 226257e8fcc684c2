#include "minecraft/inbound/items.hpp"

#include <algorithm>
#include <unordered_map>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/item.hpp"

namespace afterimage::minecraft::inbound {
namespace layout {
namespace {

void component(Packet& in);

/// Those added, each of which `read_one` reads, then those taken away from the item's defaults.
template <class ReadOne>
void read_components(Packet& in, ReadOne read_one) {
  std::size_t added = in.count();
  std::size_t removed = in.count();
  for (; added > 0 && in.ok(); --added) {
    read_one(in);
  }
  for (; removed > 0 && in.ok(); --removed) {
    varint(in);
  }
}

void components(Packet& in) {
  read_components(in, component);
}

/// An effect may hide a weaker one, and that one another.
void effect_details(Packet& in) {
  in.nested([&] { all<varint, varint, boolean, boolean, boolean, maybe<effect_details>>(in); });
}

constexpr Layout in_tooltip = before<770, boolean>;
constexpr Layout effect = all<varint, effect_details>;
constexpr Layout enchantments = all<list<varint, varint>, in_tooltip>;
constexpr Layout typed_nbt = all<since<773, varint>, nbt>;
constexpr Layout firework = all<varint, list<i32>, list<i32>, boolean, boolean>;
constexpr Layout tag_or_set = changed<775, string, holder_set>;
constexpr Layout kinetic_condition = maybe<varint, f32, f32>;
constexpr Layout consume_effects =
    list<one_of<all<list<effect>, f32>, holder_set, nothing, f32, sound>>;

constexpr Layout property_matcher = all<string, either<string, all<maybe<string>, maybe<string>>>>;
constexpr Layout block_predicates =
    all<list<maybe<holder_set>, maybe<list<property_matcher>>, maybe<nbt>,
             since<770, list<component>, list<since<774, boolean>, varint, nbt>>>,
        in_tooltip>;

constexpr Layout trim_material = holder<string, before<770, varint>, before<769, f32>,
                                        list<changed<768, varint, string>, string>, nbt>;
constexpr Layout trim_pattern = holder<string, before<770, varint>, nbt, boolean>;
constexpr Layout instrument = holder<sound, changed<768, all<varint, f32>, all<f32, f32, nbt>>>;
constexpr Layout song = holder<sound, nbt, f32, varint>;

/// Before 775 some entries of a registry could be given by name instead.
template <Layout Entry>
constexpr Layout or_name = changed<775, either<Entry, string>, Entry>;

/// Null for a component that we do not know.
Layout layout_of(std::string_view name) {
  static const std::unordered_map<std::string_view, Layout> layouts{
      {"additional_trade_cost", varint},
      {"attack_range", all<f32, f32, f32, f32, f32, f32>},
      {"attribute_modifiers",
       all<list<varint, string, f64, varint, varint, since<771, one_of<nothing, nothing, nbt>>>,
           in_tooltip>},
      {"banner_patterns", list<holder<string, string>, varint>},
      {"base_color", varint},
      {"bees", list<typed_nbt, varint, varint>},
      {"block_entity_data", typed_nbt},
      {"block_state", list<string, string>},
      {"blocks_attacks", all<f32, f32, list<f32, maybe<holder_set>, f32, f32>, f32, f32, f32,
                             maybe<tag_or_set>, maybe<sound>, maybe<sound>>},
      {"break_sound", sound},
      {"bucket_entity_data", nbt},
      {"bundle_contents", list<inner_item>},
      {"can_break", block_predicates},
      {"can_place_on", block_predicates},
      {"charged_projectiles", list<inner_item>},
      {"chicken/variant", or_name<varint>},
      {"consumable", all<f32, varint, sound, boolean, consume_effects>},
      {"container", list<changed<775, inner_item, maybe<inner_item>>>},
      {"container_loot", nbt},
      {"creative_slot_lock", nothing},
      {"custom_data", nbt},
      {"custom_model_data",
       changed<769, varint, all<list<f32>, list<boolean>, list<string>, list<i32>>>},
      {"custom_name", nbt},
      {"damage", varint},
      {"damage_resistant", tag_or_set},
      {"damage_type", or_name<varint>},
      {"death_protection", consume_effects},
      {"debug_stick_state", nbt},
      {"dye", varint},
      {"dyed_color", all<i32, in_tooltip>},
      {"enchantable", varint},
      {"enchantment_glint_override", boolean},
      {"enchantments", enchantments},
      {"entity_data", typed_nbt},
      {"equippable", all<varint, sound, maybe<string>, maybe<string>, maybe<holder_set>, boolean,
                         boolean, boolean, since<770, boolean>, since<771, boolean, sound>>},
      {"fire_resistant", nothing},
      {"firework_explosion", firework},
      {"fireworks", all<varint, list<firework>>},
      {"food", all<varint, f32, boolean, before<768, f32, maybe<inner_item>, list<effect, f32>>>},
      {"glider", nothing},
      {"hide_additional_tooltip", nothing},
      {"hide_tooltip", nothing},
      {"instrument", changed<770, instrument, or_name<instrument>>},
      {"intangible_projectile", nbt},
      {"item_model", string},
      {"item_name", nbt},
      {"jukebox_playable", all<or_name<song>, in_tooltip>},
      {"kinetic_weapon", all<varint, varint, kinetic_condition, kinetic_condition,
                             kinetic_condition, f32, f32, maybe<sound>, maybe<sound>>},
      {"lock", nbt},
      {"lodestone_tracker", all<maybe<global_position>, boolean>},
      {"lore", list<nbt>},
      {"map_color", i32},
      {"map_decorations", nbt},
      {"map_id", varint},
      {"map_post_processing", varint},
      {"max_damage", varint},
      {"max_stack_size", varint},
      {"minimum_attack_charge", f32},
      {"note_block_sound", string},
      {"ominous_bottle_amplifier", varint},
      {"painting/variant", painting},
      {"piercing_weapon", all<boolean, boolean, maybe<sound>, maybe<sound>>},
      {"pot_decorations", list<varint>},
      {"potion_contents", all<maybe<varint>, maybe<i32>, list<effect>, since<768, maybe<string>>>},
      {"potion_duration_scale", f32},
      {"profile", changed<773, partial_profile, resolvable_profile>},
      {"provides_banner_patterns", tag_or_set},
      {"provides_trim_material", or_name<trim_material>},
      {"rarity", varint},
      {"recipes", nbt},
      {"repair_cost", varint},
      {"repairable", holder_set},
      {"stored_enchantments", enchantments},
      {"suspicious_stew_effects", list<varint, varint>},
      {"swing_animation", all<varint, varint>},
      {"tool", all<list<holder_set, maybe<f32>, maybe<boolean>>, f32, varint, since<770, boolean>>},
      {"tooltip_display", all<boolean, list<varint>>},
      {"tooltip_style", string},
      {"trim", all<trim_material, trim_pattern, in_tooltip>},
      {"unbreakable", in_tooltip},
      {"use_cooldown", all<f32, maybe<string>>},
      {"use_effects", all<boolean, boolean, f32>},
      {"use_remainder", inner_item},
      {"weapon", all<varint, f32>},
      {"writable_book_content", list<string, maybe<string>>},
      {"written_book_content",
       all<string, maybe<string>, string, varint, list<nbt, maybe<nbt>>, boolean>},
      {"zombie_nautilus/variant", or_name<varint>},
  };
  if (const auto found = layouts.find(name); found != layouts.end()) {
    return found->second;
  }
  // The other traits of a mob, such as `wolf/collar`, are each one id.
  return name.find('/') != std::string_view::npos ? varint : nullptr;
}

std::string_view read_component_name(Packet& in) {
  return without_namespace(in.version().item_components().name(in.varint()).value_or(""));
}

void component_value(std::string_view name, Packet& in) {
  if (const Layout value = layout_of(name)) {
    in.nested([&] { value(in); });
  } else {
    in.hide_rest();
  }
}

void component(Packet& in) {
  component_value(read_component_name(in), in);
}

}  // namespace

void item(Packet& in) {
  if (in.varint() > 0) {
    in.known(in.version().items().name(in.varint()));
    components(in);
  }
}

void inner_item(Packet& in) {
  changed<775, item, all<varint, varint, components>>(in);
}

}  // namespace layout

namespace {

/// An entry of one of the server's registries, which if it is spelled out starts with its name.
/// Empty unless that is fit to be a property's value.
template <class NameOf>
std::string_view peek_entry(Packet in, NameOf name_of) {
  const std::int32_t id = in.varint();
  const std::string_view name = id > 0 ? name_of(id - 1) : in.string();
  const bool fit = name.size() <= 64 && std::ranges::all_of(name, [](char c) {
                     return (c >= 'a' && c <= 'z') || (c >= '-' && c <= ':') || c == '_';
                   });
  return fit ? name : std::string_view{};
}

/// Looks into the value that `in` is at, without passing over it.
void peek_looks(std::string_view component, Packet in, const Registries& registries, Item& item) {
  if (component == "enchantments") {
    item.glint = in.varint() > 0 ? item.glint.value_or(true) : item.glint;
  } else if (component == "enchantment_glint_override") {
    item.glint = in.boolean();
  } else if (component == "dyed_color") {
    item.dye = in.fixed<std::uint32_t>();
  } else if (component == "potion_contents") {
    item.potion = in.boolean() ? potions().name(in.varint()).value_or("") : "";
    item.dye = in.boolean() ? in.fixed<std::uint32_t>() : item.dye;
  } else if (component == "trim") {
    item.trim_material = peek_entry(in, [&](auto id) { return registries.trim_material(id); });
    layout::trim_material(in);
    item.trim_pattern = peek_entry(in, [&](auto id) { return registries.trim_pattern(id); });
  }
}

}  // namespace

Stack read_stack(Packet& in, const Registries& registries, Components form) {
  const std::int32_t count = in.varint();
  if (count <= 0) {
    return {};
  }
  Item item{.name = in.known(in.version().items().name(in.varint()))};
  layout::read_components(in, [&](Packet& at_component) {
    const std::string_view name = layout::read_component_name(at_component);
    if (form == Components::sized) {
      peek_looks(name, {in.version(), at_component.raw(at_component.count())}, registries, item);
    } else {
      peek_looks(name, at_component, registries, item);
      layout::component_value(name, at_component);
    }
  });
  return item.name == "minecraft:air" ? Stack{} : Stack{item.to_string(), count};
}

bool changes_looks(std::string_view component) {
  component = without_namespace(component);
  return component == "enchantments" || component == "enchantment_glint_override" ||
         component == "dyed_color" || component == "potion_contents" || component == "trim";
}

}  // namespace afterimage::minecraft::inbound
