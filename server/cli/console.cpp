#include "cli/console.hpp"

#include <cstdio>

#include <fmt/format.h>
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
