#pragma once

// The supported protocols, and constants that are made once for each.

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace afterimage::minecraft {

inline constexpr std::int32_t first_protocol = 767;
inline constexpr std::size_t protocol_count = 9;

/// A supported protocol's place in a table that has an entry for each.
constexpr std::size_t column_of(std::int32_t protocol) {
  return static_cast<std::size_t>(protocol - first_protocol);
}

/// What `make(protocol)` gave when it was first asked for. Any thread may ask. Constants are kept
/// by the type of `make`, so each lambda has its own.
template <class Make>
const auto& once_per_protocol(std::int32_t protocol, Make /*make*/) {
  using Made = std::invoke_result_t<Make, std::int32_t>;
  static constexpr auto getters = []<std::size_t... Columns>(std::index_sequence<Columns...>) {
    return std::array<const Made& (*)(), protocol_count>{[]() -> const Made& {
      static const Made made = Make{}(first_protocol + std::int32_t{Columns});
      return made;
    }...};
  }(std::make_index_sequence<protocol_count>{});
  return getters[column_of(protocol)]();
}

}  // namespace afterimage::minecraft
