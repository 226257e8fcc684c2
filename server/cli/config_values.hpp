#pragma once

// The sorts of value that a config file has.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "address.hpp"
#include "cli/units.hpp"

namespace afterimage::cli {

/// One sort of value. `parse` gives nothing for a node that is not `expected`.
template <class T>
struct Sort {
  std::string expected;
  std::function<std::optional<T>(const toml::node& node)> parse;
};

inline Sort<bool> boolean() {
  return {"true or false, without quotes",
          [](const toml::node& node) { return node.value_exact<bool>(); }};
}

template <class T>
Sort<T> integer(T least, T most) {
  return {fmt::format("a whole number from {} to {}, without quotes", least, most),
          [=](const toml::node& node) {
            const std::optional<std::int64_t> value = node.value_exact<std::int64_t>();
            return value && std::cmp_less_equal(least, *value) && std::cmp_less_equal(*value, most)
                       ? std::optional{static_cast<T>(*value)}
                       : std::nullopt;
          }};
}

/// A string that `parse` makes something of.
template <class T, class Parse>
Sort<T> quoted(std::string expected, Parse parse) {
  return {std::move(expected),
          [parse = std::move(parse)](const toml::node& node) -> std::optional<T> {
            const std::optional<std::string> text = node.value_exact<std::string>();
            return text ? parse(*text) : std::nullopt;
          }};
}

/// A string that passes `test`.
template <class Test>
Sort<std::string> text(std::string expected, Test test) {
  return quoted<std::string>(std::move(expected), [test](const std::string& value) {
    return test(value) ? std::optional{value} : std::nullopt;
  });
}

inline Sort<std::string> text() {
  return text("text in quotes", [](const std::string& /*value*/) { return true; });
}

inline Sort<Address> address() {
  return quoted<Address>(R"("HOST:PORT", such as "127.0.0.1:25565")", [](const std::string& value) {
    const Result<Address> parsed = parse_address(value);
    return parsed ? std::optional{*parsed} : std::nullopt;
  });
}

/// A string such as `"60s"` or `"64MiB"`, which is how the bounds are given too.
template <class T>
Sort<T> quantity(std::string_view noun, std::optional<T> (*parse)(std::string_view),
                 std::string_view least, std::string_view most) {
  return quoted<T>(fmt::format(R"(a {} from "{}" to "{}", with its unit)", noun, least, most),
                   [parse, low = parse(least), high = parse(most)](const std::string& value) {
                     const std::optional<T> parsed = parse(value);
                     return low <= parsed && parsed <= high ? parsed : std::nullopt;
                   });
}

inline Sort<std::chrono::seconds> time_span(std::string_view least, std::string_view most) {
  return quantity("time", parse_age, least, most);
}

inline Sort<std::uint64_t> byte_size(std::string_view least, std::string_view most) {
  return quantity("size", parse_size, least, most);
}

/// `names` are in the order of the enumerators.
template <class Enum>
Sort<Enum> choice(std::vector<std::string_view> names) {
  return quoted<Enum>(fmt::format(R"(one of "{}")", fmt::join(names, R"(", ")")),
                      [names](const std::string& value) {
                        const auto found = std::ranges::find(names, value);
                        return found == names.end()
                                   ? std::nullopt
                                   : std::optional{static_cast<Enum>(found - names.begin())};
                      });
}

template <class T>
Sort<std::vector<T>> list_of(const Sort<T>& item) {
  return {"a list in square brackets, where each is " + item.expected,
          [item](const toml::node& node) -> std::optional<std::vector<T>> {
            if (!node.is_array()) {
              return std::nullopt;
            }
            std::vector<T> items;
            for (const toml::node& element : *node.as_array()) {
              std::optional<T> parsed = item.parse(element);
              if (!parsed) {
                return std::nullopt;
              }
              items.push_back(*std::move(parsed));
            }
            return items;
          }};
}

}  // namespace afterimage::cli
