#pragma once

// A recording's id: 60 random bits, so that any host can choose one without asking a database.

#include <algorithm>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>

namespace afterimage::catalog {

/// Crockford's base 32, which has no letters that are mistaken for others.
inline constexpr std::string_view id_letters = "0123456789abcdefghjkmnpqrstvwxyz";
inline constexpr std::size_t id_size = 12;

inline std::string new_id() {
  std::random_device random;
  std::string id(id_size, '0');
  std::ranges::generate(id, [&] { return id_letters[random() % id_letters.size()]; });
  return id;
}

inline bool is_id(std::string_view text) {
  return text.size() == id_size && text.find_first_not_of(id_letters) == std::string_view::npos;
}

}  // namespace afterimage::catalog
