#pragma once

// What the commands share for reading a player's words, and for turning them down.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <afterimage/result.hpp>

#include "trimmed.hpp"

namespace afterimage::viewing {

using Words = std::vector<std::string>;

inline std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find(' '));
  text = trimmed(text.substr(word.size()));
  return word;
}

/// An exact match wins over one in another case.
inline std::optional<std::size_t> find_word(const Words& words, std::string_view word) {
  auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    found = std::ranges::find_if(words, [&](const auto& w) { return boost::iequals(w, word); });
  }
  return found == words.end() ? std::nullopt
                              : std::optional{static_cast<std::size_t>(found - words.begin())};
}

template <class... Arguments>
auto refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return fail(Errc::invalid, fmt::format(format, std::forward<Arguments>(arguments)...));
}

inline auto not_watching() {
  return refuse("You are not watching anything. /replay list shows what is on.");
}

}  // namespace afterimage::viewing
