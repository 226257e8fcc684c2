#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace afterimage::minecraft {

/// A line of a generated table: a name, and the protocols that have it there. A version's ids
/// count the lines that it has.
struct NameRow {
  std::string_view name;
  int since = 0;
  int until = std::numeric_limits<int>::max();

  constexpr bool in(int protocol) const { return since <= protocol && protocol <= until; }
};

/// One thing under two names. A version that has only one of them answers to the other as well.
struct Rename {
  std::string_view before;
  std::string_view after;
};

/// `minecraft:stone` as `stone`. A name in another namespace stays whole.
constexpr std::string_view without_namespace(std::string_view name) {
  constexpr std::string_view prefix = "minecraft:";
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

/// `minecraft:oak_stairs[facing=east]` as `minecraft:oak_stairs`.
constexpr std::string_view without_properties(std::string_view name) {
  return name.substr(0, name.find('['));
}

/// The numbering of one of the game's registries in one version. Immutable.
class Names {
 public:
  /// The names that these rows and renames view must outlive it.
  Names(std::span<const NameRow> rows, int protocol, std::span<const Rename> renames = {});

  /// The namespace may be left out.
  std::optional<std::int32_t> id(std::string_view name) const;
  /// With its namespace: `minecraft:stone`.
  std::optional<std::string_view> name(std::int32_t id) const;
  std::size_t size() const { return names_.size(); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string_view, std::int32_t> ids_;
};

}  // namespace afterimage::minecraft
