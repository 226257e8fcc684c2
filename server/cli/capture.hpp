#pragma once

#include <optional>
#include <string>

#include <afterimage/result.hpp>

#include "settings.hpp"

namespace afterimage::cli {

struct CaptureArguments {
  std::string player;
  std::optional<int> seconds;
};

/// Asks the running server, through its plugin API, and prints the new id.
Result<> run_capture(const Settings& settings, const CaptureArguments& arguments);

}  // namespace afterimage::cli
