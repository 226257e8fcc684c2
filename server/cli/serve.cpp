#include <cstdio>
#include <utility>

#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "cli/commands.hpp"
#include "minecraft/version.hpp"
#include "theatre/theatre.hpp"

namespace afterimage::cli {

Result<> run_serve(const Location& /*location*/, const ServeArguments& arguments) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("afterimage"));
  spdlog::set_pattern("%Y-%m-%d %T %^%l%$: %v");

  const auto announce = [](const std::string& bound) {
    fmt::print("Join {} with {}. Ctrl+C stops the theatre.\n", bound,
               minecraft::Version::supported());
    std::fflush(stdout);
  };
  return theatre::load_programme(arguments.files).and_then([&](theatre::Programme&& programme) {
    return theatre::serve(std::move(programme),
                          {arguments.address, arguments.offline_mode, announce});
  });
}

}  // namespace afterimage::cli
