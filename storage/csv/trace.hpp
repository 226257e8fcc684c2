#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

#include "progress.hpp"

namespace afterimage::csv {

/// What a CSV file says, checked.
struct Trace {
  struct Row {
    Tick tick;
    std::size_t actor = 0;
    std::size_t line = 0;
    Sample sample;
    bool swings = false;
    std::optional<std::size_t> hits;
  };

  std::vector<Actor> actors;
  std::vector<Row> rows;  ///< At least one; by tick, and one for an actor and a tick.
  std::vector<std::string> unknown_columns;
};

Result<Trace> read_trace(std::string_view text, const Progress& progress);

}  // namespace afterimage::csv
