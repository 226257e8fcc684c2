#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "progress.hpp"

namespace afterimage::cli {

// Each writes one line to standard error.
void warn(std::string_view message);
void report_error(std::string_view message);

using Row = std::vector<std::string>;

/// Lines up rows of one length on standard output. Cells may hold anybody's text.
void print_table(std::vector<Row> rows);
/// Bytes that are not UTF-8 become U+FFFD.
void print_json(const nlohmann::ordered_json& json);

/// Shows how far some work has got, if it takes long and standard error is a terminal. The line is
/// wiped when this is destroyed.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view action) : action_{action} {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Must not outlive this.
  Progress callback();

 private:
  using Clock = std::chrono::steady_clock;

  std::string_view action_;
  Clock::time_point last_shown_ = Clock::now();
};

}  // namespace afterimage::cli
