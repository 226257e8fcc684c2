#pragma once

// What each command does once its arguments are parsed. Results go to standard output.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

namespace afterimage::cli {

using Path = std::filesystem::path;

struct ImportArguments {
  Path in;
  Path out;
  std::optional<BlockPos> anchor;
  std::optional<int> look_steps;
  std::optional<std::string> label;
  std::optional<Path> key_file;
};

Result<> run_import(const ImportArguments& arguments);
Result<> run_export(const Path& in, const Path& out);
Result<> run_verify(const Path& in, const std::optional<Path>& key_file);
Result<> run_info(const Path& in, bool as_json);
/// Returns when it is told to stop.
Result<> run_serve(const std::string& address, const std::vector<Path>& files, bool offline_mode);

/// The extension in lower case, with its dot.
std::string extension_of(const Path& path);

}  // namespace afterimage::cli
