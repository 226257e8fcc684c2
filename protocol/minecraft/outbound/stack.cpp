#include "minecraft/outbound/stack.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "minecraft/item.hpp"
#include "minecraft/text.hpp"

namespace afterimage::minecraft {
namespace {

/// The components that differ from an item's defaults. The stack gives their count first.
class Patch {
 public:
  explicit Patch(const Version& version) : version_{&version} {}

  /// Gives the writer for the component's value.
  PacketWriter& add(std::string_view component) {
    ++count_;
    values_.varint(*version_->item_components().id(component));
    return values_;
  }

  /// Before 770 some values end by saying whether the tooltip shows them.
  void show_in_tooltip() {
    if (version_->protocol() < 770) {
      values_.boolean(true);
    }
  }

  void write(PacketWriter& out) const {
    out.count(count_);
    out.count(0);  // None is taken away.
    out.raw(values_.view());
  }

 private:
  const Version* version_;
  std::size_t count_ = 0;
  PacketWriter values_;
};

void add_contents(Patch& patch, const Item& item, const Version& version) {
  const std::optional<std::int32_t> potion = potions().id(item.potion);
  if (!potion && !item.dye) {
    return;
  }
  PacketWriter& out = patch.add("potion_contents");
  out.boolean(potion.has_value());
  if (potion) {
    out.varint(*potion);
  }
  out.boolean(item.dye.has_value());
  if (item.dye) {
    out.fixed(*item.dye);
  }
  out.count(0);  // No effects of its own,
  if (version.protocol() >= 768) {
    out.boolean(false);  // and no name.
  }
}

void add_trim(Patch& patch, const Item& item, const RegistryIds& ids) {
  const auto material = ids.trim_material(item.trim_material);
  const auto pattern = ids.trim_pattern(item.trim_pattern);
  if (material && pattern) {
    PacketWriter& out = patch.add("trim");
    out.varint(*material + 1);
    out.varint(*pattern + 1);
    patch.show_in_tooltip();
  }
}

}  // namespace

void write_stack(PacketWriter& out, Lexicon& lexicon, std::string_view item,
                 std::string_view label) {
  const std::optional<std::int32_t> id = lexicon.item(item);
  out.varint(id ? 1 : 0);
  if (!id) {
    return;
  }
  out.varint(*id);

  const Item looks = Item::parse(item);
  Patch patch{lexicon.version()};
  if (!label.empty()) {
    write_text(patch.add("item_name"), label);
  }
  if (looks.glint) {
    patch.add("enchantment_glint_override").boolean(*looks.glint);
  }
  if (looks.name.ends_with("potion") || looks.name.ends_with("tipped_arrow")) {
    add_contents(patch, looks, lexicon.version());
  } else if (looks.dye) {
    patch.add("dyed_color").fixed(*looks.dye);
    patch.show_in_tooltip();
  }
  add_trim(patch, looks, lexicon.ids());
  patch.write(out);
}

}  // namespace afterimage::minecraft
