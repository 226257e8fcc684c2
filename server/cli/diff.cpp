#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "diff/difference.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

/// A record may be a mebibyte, so only the part of it around the difference is shown.
std::string excerpt(std::string_view text, std::string_view other) {
  constexpr std::size_t width = 72;
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  const auto letter_at = [text](std::size_t at) {
    while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80) {
      --at;
    }
    return std::min(at, text.size());
  };
  const std::size_t from = letter_at(same < width / 2 ? 0 : same - width / 4);
  const std::size_t to = letter_at(from + width);
  return fmt::format("{}{}{}", from > 0 ? "..." : "", text.substr(from, to - from),
                     to < text.size() ? "..." : "");
}

void print_difference(const diff::Difference& difference, const Path& first, const Path& second) {
  const auto& [tick, subject, field, in_first, in_second] = difference;
  fmt::print("tick {}: {} differs in {}\n", tick.count, printable(subject), printable(field));
  print_table({{"  " + first.string() + ":", excerpt(in_first, in_second)},
               {"  " + second.string() + ":", excerpt(in_second, in_first)}});
}

}  // namespace

Result<bool> run_diff(const Location& location, const Path& first, const Path& second,
                      bool overlap) {
  const auto extent = overlap ? diff::Extent::overlap : diff::Extent::whole;
  const auto report = [&](const std::optional<diff::Difference>& difference) {
    if (difference) {
      print_difference(*difference, first, second);
    } else {
      fmt::print("No difference{}.\n", overlap ? " in what both have" : "");
    }
    return !difference;
  };
  return read_recording(location, first).and_then([&](const Container& a) {
    return read_recording(location, second)
        .and_then([&](const Container& b) {
          return diff::first_difference(a.replay, b.replay, extent,
                                        ProgressLine{"comparing"}.callback());
        })
        .map(report);
  });
}

}  // namespace afterimage::cli
