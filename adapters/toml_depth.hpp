#pragma once

#include <algorithm>
#include <string_view>

#include <afterimage/result.hpp>

namespace afterimage {

/// Comes before any parse. toml++ limits the nesting of brackets but not of dotted keys, and goes
/// down a level of the stack for each dot.
inline Result<> check_toml_depth(std::string_view text) {
  if (std::ranges::count(text, '.') > 10'000) {
    return fail(Errc::limit, "it has more than 10000 dots, so its keys may nest too deeply");
  }
  return {};
}

}  // namespace afterimage
