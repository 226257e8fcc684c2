#include "adapting.hpp"

#include <algorithm>

namespace afterimage {

Hiding hiding_of(const Adapter& adapter, std::string_view kind) {
  const auto lower = [](char c) { return 'A' <= c && c <= 'Z' ? c - 'A' + 'a' : c; };
  const auto matches = [&](std::string_view listed) {
    const bool any_namespace = listed.find(':') == std::string_view::npos;
    return std::ranges::equal(listed, any_namespace ? kind.substr(kind.find(':') + 1) : kind, {},
                              lower, lower);
  };
  if (std::ranges::any_of(adapter.hidden, matches)) {
    return Hiding::always;
  }
  return std::ranges::any_of(adapter.hidden_if_invisible, matches) ? Hiding::if_invisible
                                                                   : Hiding::never;
}

}  // namespace afterimage
