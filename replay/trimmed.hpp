#pragma once

#include <algorithm>
#include <string_view>

namespace afterimage {

/// Only spaces are taken off, and no other white space.
constexpr std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace afterimage
