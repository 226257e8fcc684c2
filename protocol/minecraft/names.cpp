#include "minecraft/names.hpp"

namespace afterimage::minecraft {

Names::Names(std::span<const NameRow> rows, int protocol, std::span<const Rename> renames) {
  ids_.reserve(rows.size());
  for (const NameRow& row : rows) {
    if (row.in(protocol)) {
      ids_.emplace(row.name, static_cast<std::int32_t>(names_.size()));
      names_.push_back(std::string{"minecraft:"}.append(row.name));
    }
  }

  // A name that is already there stays, so where one name became several, the first wins.
  for (const auto& [before, after] : renames) {
    if (const auto found = id(after)) {
      ids_.emplace(before, *found);
    } else if (const auto older = id(before)) {
      ids_.emplace(after, *older);
    }
  }
}

std::optional<std::int32_t> Names::id(std::string_view name) const {
  const auto found = ids_.find(without_namespace(name));
  return found == ids_.end() ? std::nullopt : std::optional{found->second};
}

std::optional<std::string_view> Names::name(std::int32_t id) const {
  const auto index = static_cast<std::size_t>(id);
  if (index >= names_.size()) {
    return std::nullopt;
  }
  return names_[index];
}

}  // namespace afterimage::minecraft
