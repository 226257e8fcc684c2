#include "cli/console.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "wording.hpp"

namespace afterimage::cli {
namespace {

bool on_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

/// Takes the place of a progress line, if there is one.
void overwrite(const std::string& text) {
  std::fputs(fmt::format("{}{}", on_terminal() ? "\r\x1B[K" : "", text).c_str(), stderr);
}

}  // namespace

void warn(std::string_view message) {
  overwrite(fmt::format("warning: {}\n", printable(message)));
}

void report_error(std::string_view message) {
  overwrite(fmt::format("error: {}\n", printable(message)));
}

void print_table(std::vector<Row> rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = row[i].empty() ? "-" : printable(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      fmt::print("{:<{}}  ", row[i], widths[i]);
    }
    fmt::print("{}\n", row.back());
  }
}

void print_json(const nlohmann::ordered_json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

ProgressLine::~ProgressLine() {
  std::fputs(on_terminal() ? "\r\x1B[K" : "", stderr);
}

Progress ProgressLine::callback() {
  if (!on_terminal()) {
    return {};
  }
  return [this](double fraction) {
    if (Clock::now() - last_shown_ >= std::chrono::milliseconds{200}) {
      last_shown_ = Clock::now();
      overwrite(fmt::format("{} {:.0f}%", action_, 100 * fraction));
    }
  };
}

}  // namespace afterimage::cli
