#pragma once

// The sorts of option that commands take. Each adds one to `command`, and `value` must outlive it.
// A value that makes no sense is a parse error, and so wrong usage.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <afterimage/model.hpp>

#include "address.hpp"
#include "catalog/deposit.hpp"
#include "cli/inputs.hpp"
#include "cli/units.hpp"

namespace afterimage::cli {

/// `parse` gives nothing for text that is not `expected`.
template <class T, class Parse>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, std::optional<T>& value,
                        const std::string& purpose, Parse parse, std::string_view expected) {
  const auto read = [&value, name, parse, expected](const CLI::results_t& words) {
    value = parse(words.front());
    if (!value) {
      throw CLI::ValidationError{name, fmt::format("{} is not {}", words.front(), expected)};
    }
    return true;
  };
  return command.add_option(name, CLI::callback_t{read}, purpose);
}

/// Unlike CLI11's own optional, this one tells empty text from none.
template <class T>
CLI::Option* add_text(CLI::App& command, const std::string& name, std::optional<T>& value,
                      const std::string& purpose) {
  return command.add_option_function<std::string>(
      name, [&value](const std::string& text) { value = text; }, purpose);
}

inline CLI::Option* add_time(CLI::App& command, const std::string& name,
                             std::optional<UtcTime>& value, const std::string& purpose) {
  const auto parse = [](const std::string& text) { return parse_time(text, catalog::utc_now()); };
  return add_parsed(command, name, value, purpose, parse,
                    "a time such as 2026-03-14 or 2026-03-14T20:05, or an age such as 2h")
      ->type_name("TIME");
}

inline CLI::Option* add_age(CLI::App& command, const std::string& name,
                            std::optional<std::chrono::seconds>& value,
                            const std::string& purpose) {
  return add_parsed(command, name, value, purpose, parse_age, "an age such as 90s, 30m, 12h or 7d")
      ->type_name("AGE");
}

inline CLI::Option* add_size(CLI::App& command, const std::string& name,
                             std::optional<std::uint64_t>& value, const std::string& purpose) {
  return add_parsed(command, name, value, purpose, parse_size, "a size such as 500MB or 2GiB")
      ->type_name("SIZE");
}

inline CLI::Option* add_address(CLI::App& command, const std::string& name,
                                std::optional<Address>& value, const std::string& purpose) {
  const auto parse = [](const std::string& text) {
    const Result<Address> address = parse_address(text);
    return address ? std::optional{*address} : std::nullopt;
  };
  return add_parsed(command, name, value, purpose, parse, "HOST:PORT, such as 127.0.0.1:25565")
      ->type_name("HOST:PORT");
}

inline CLI::Option* add_block(CLI::App& command, const std::string& name,
                              std::optional<BlockPos>& value, const std::string& purpose) {
  using Coordinates = std::vector<std::int64_t>;
  const auto read = [&value](const Coordinates& at) { value = BlockPos{at[0], at[1], at[2]}; };
  return command.add_option_function<Coordinates>(name, read, purpose)
      ->option_text("X,Y,Z")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->check(CLI::Range(-max_coordinate, max_coordinate));
}

/// A mistyped `-o` must not put one sort of file in the place of another.
inline CLI::Option* add_output(CLI::App& command, std::filesystem::path& value,
                               const std::vector<std::string>& extensions) {
  const std::string choice = fmt::to_string(fmt::join(extensions, " or "));
  const auto read = [&value, extensions, choice](const CLI::results_t& words) {
    const std::string& path = words.front();
    if (std::ranges::count(extensions, extension_of(path)) == 0) {
      throw CLI::ValidationError{"--output", path + " does not end in " + choice};
    }
    value = path;
    return true;
  };
  return command
      .add_option("-o,--output", CLI::callback_t{read}, "The " + choice + " file to write")
      ->type_name("FILE");
}

}  // namespace afterimage::cli
