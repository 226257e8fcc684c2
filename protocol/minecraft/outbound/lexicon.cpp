#include "minecraft/outbound/lexicon.hpp"

namespace afterimage::minecraft {
namespace {

/// False for a block that no supported version has.
bool is_passable(std::string_view state) {
  const BlockStates& newest = Version::newest().blocks();
  const auto id = newest.id(state);
  return id && !newest.collides(*id);
}

}  // namespace

std::int32_t Lexicon::block(std::string_view state) {
  if (const auto id = version_->blocks().id(state.empty() ? "air" : state)) {
    return *id;
  }
  note(without_properties(state));
  return is_passable(state) ? BlockStates::air : *version_->blocks().id("stone");
}

std::optional<std::int32_t> Lexicon::item(std::string_view name) {
  name = without_properties(name);
  if (name.empty() || without_namespace(name) == "air") {
    return std::nullopt;
  }
  if (const auto id = version_->items().id(name)) {
    return id;
  }
  note(name);
  return version_->items().id("barrier");
}

const EntityKind& Lexicon::kind(std::string_view name) {
  if (const EntityKind* kind = version_->entities().find(name)) {
    return *kind;
  }
  note(name);
  return *version_->entities().find("armor_stand");
}

std::optional<std::int32_t> Lexicon::sound(std::string_view name) {
  const auto id = version_->sounds().id(name);
  if (!id) {
    note(name);
  }
  return id;
}

void Lexicon::note(std::string_view name) {
  if (stand_ins_.size() < 1000 && !stand_ins_.contains(name)) {
    stand_ins_.emplace(name);
  }
}

}  // namespace afterimage::minecraft
