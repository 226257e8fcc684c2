#include "adapting.hpp"

#include <algorithm>

#include "letter_case.hpp"

namespace afterimage {

Hiding hiding_of(const Adapter& adapter, std::string_view kind) {
  const auto matches = [&](std::string_view listed) {
    const bool any_namespace = listed.find(':') == std::string_view::npos;
    return same_in_any_case(listed, any_namespace ? kind.substr(kind.find(':') + 1) : kind);
  };
  if (std::ranges::any_of(adapter.hidden, matches)) {
    return Hiding::always;
  }
  return std::ranges::any_of(adapter.hidden_if_invisible, matches) ? Hiding::if_invisible
                                                                   : Hiding::never;
}

}  // namespace afterimage
