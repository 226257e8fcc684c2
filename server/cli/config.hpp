#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/result.hpp>

#include "settings.hpp"

namespace afterimage::cli {

/// The settings, and the other files that they name. Only `serve` reads all of those, so the
/// other commands work for somebody who may not.
struct Config {
  Settings settings;
  std::optional<std::filesystem::path> key_file;
  std::optional<std::filesystem::path> adapter_file;
  std::optional<std::filesystem::path> login_secret_file;
  std::optional<std::filesystem::path> forwarding_secret_file;
};

/// What the command line can say in place of the file.
struct Flags {
  std::optional<std::filesystem::path> config;
  std::optional<std::filesystem::path> data;
  std::optional<std::string> database;
  std::optional<std::filesystem::path> key_file;
  Retention retention;

  std::optional<Address> listen;
  std::optional<Address> upstream;
  std::optional<Address> api;
  std::optional<Address> metrics;
  bool offline_mode = false;
  std::vector<std::string> staff;
};

/// The TOML file that the flags name, if they do, with the other flags laid over it. Its paths are
/// relative to its own folder. An error names the file, the line and the key, and never a value.
[[nodiscard]] Result<Config> load_config(const Flags& flags);

[[nodiscard]] Result<Settings> with_files(const Config& config);

}  // namespace afterimage::cli
