#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage::fuzz {

using Seeds = std::vector<Bytes>;

struct Parser {
  /// Takes any bytes, and aborts if a property does not hold.
  void (*check)(ByteView input);
  /// Sound inputs, for the search to start from.
  Seeds (*seeds)();
};

/// The first byte of an input chooses one, which gets the rest.
using Target = std::vector<Parser>;

Target chunks();
Target commands();
Target container();
Target frames();
Target metadata();
Target nbt();

[[noreturn]] inline void broken(std::string_view why, std::source_location where) {
  fmt::print(stderr, "{}:{}: {}\n", where.file_name(), where.line(), why);
  std::abort();
}

inline void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) {
    broken("this does not hold", where);
  }
}

template <class T>
T must(Result<T> result, std::source_location where = std::source_location::current()) {
  if (!result) {
    broken(result.error().message, where);
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

}  // namespace afterimage::fuzz
