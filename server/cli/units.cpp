#include "cli/units.hpp"

#include <algorithm>
#include <charconv>
#include <ctime>
#include <initializer_list>
#include <limits>

#include <fmt/format.h>

namespace afterimage::cli {
namespace {

using namespace std::chrono;

struct Unit {
  std::string_view name;
  std::uint64_t worth;
};

/// A whole number, and then one of `units`, with or without a space between.
std::optional<std::uint64_t> parse_quantity(std::string_view text,
                                            std::initializer_list<Unit> units) {
  std::uint64_t count = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), count);
  std::string_view unit{rest, text.end()};
  unit.remove_prefix(unit.starts_with(' ') ? 1 : 0);
  for (const auto& [name, worth] : units) {
    if (error == std::errc{} && unit == name &&
        count <= std::numeric_limits<std::uint64_t>::max() / worth) {
      return count * worth;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<seconds> parse_age(std::string_view text) {
  // Long enough for any use, and short enough to subtract from a time in milliseconds.
  constexpr std::uint64_t most = std::uint64_t{1} << 48;
  const auto count = parse_quantity(text, {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86'400}});
  return count && *count <= most ? std::optional{seconds{*count}} : std::nullopt;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  return parse_quantity(text, {{"", 1},
                               {"B", 1},
                               {"kB", 1000},
                               {"MB", 1'000'000},
                               {"GB", 1'000'000'000},
                               {"TB", 1'000'000'000'000},
                               {"KiB", 1ULL << 10},
                               {"MiB", 1ULL << 20},
                               {"GiB", 1ULL << 30},
                               {"TiB", 1ULL << 40}});
}

std::optional<UtcTime> parse_time(const std::string& text, UtcTime now) {
  for (const char* format : {"%F", "%FT%R", "%FT%T"}) {
    std::tm parts{};
    const char* rest = ::strptime(text.c_str(), format, &parts);
    const year_month_day date = year{1900 + parts.tm_year} / (1 + parts.tm_mon) / parts.tm_mday;
    if (rest && (*rest == '\0' || rest == std::string_view{"Z"}) && date.ok()) {
      return sys_days{date} + hours{parts.tm_hour} + minutes{parts.tm_min} + seconds{parts.tm_sec};
    }
  }
  const std::optional<seconds> age = parse_age(text);
  return age ? std::optional<UtcTime>{now - *age} : std::nullopt;
}

}  // namespace afterimage::cli
