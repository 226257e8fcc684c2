#pragma once

// Reading the generated rows that say more than a name.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "minecraft/names.hpp"

namespace afterimage::minecraft {

/// The `name` of each row.
template <class Row, std::size_t Size>
std::vector<NameRow> names_of(const std::array<Row, Size>& rows) {
  std::vector<NameRow> names(rows.size());
  std::ranges::transform(rows, names.begin(), &Row::name);
  return names;
}

/// Removes the first item of a list and its separator, and returns the item.
constexpr std::string_view take_item(std::string_view& list, char separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

}  // namespace afterimage::minecraft
