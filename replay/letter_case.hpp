#pragma once

// Letter case is that of A to Z alone, whatever locale the game has set.

#include <algorithm>
#include <string>
#include <string_view>

namespace afterimage {

constexpr char lower_letter(char c) {
  return 'A' <= c && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text.size(), '\0');
  std::ranges::transform(text, lower.begin(), lower_letter);
  return lower;
}

inline bool same_in_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

}  // namespace afterimage
