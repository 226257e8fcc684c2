#pragma once

// What each command does once its arguments are parsed. Results go to standard output. An `in` is
// the path of a recording, or its id in the catalog.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/entry.hpp>
#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

#include "catalog/catalog.hpp"

namespace afterimage {
struct Settings;
}

namespace afterimage::cli {

using Path = std::filesystem::path;
using catalog::Location;

struct ImportArguments {
  Path in;
  Path out;  ///< Empty for the catalog.
  std::optional<BlockPos> anchor;
  std::optional<int> look_steps;
  double tolerance = 0;
  double angle_tolerance = 0;
  std::optional<std::string> label;
  std::string kind;
  std::string server;
  std::optional<Path> key_file;
};

Result<> run_import(const Location& location, const ImportArguments& arguments);
Result<> run_export(const Location& location, const Path& in, const Path& out);
/// `export --actor`.
Result<> run_export_ghost(const Location& location, const Path& in, const Path& out,
                          const std::string& actor);
/// `export`, to an `.html` file.
Result<> run_export_page(const Location& location, const Path& in, const Path& out,
                         const std::optional<Path>& key_file);
/// Gives whether it is complete: a sound journal is not.
Result<bool> run_verify(const Location& location, const Path& in,
                        const std::optional<Path>& key_file);
Result<> run_recover(const Location& location, const Path& in, const Path& out,
                     const std::optional<Path>& key_file);
Result<> run_info(const Location& location, const Path& in, bool as_json);
Result<> run_hits(const Location& location, const Path& in, bool as_json);
/// Gives whether they are the same.
Result<bool> run_diff(const Location& location, const Path& first, const Path& second,
                      bool overlap);

Result<> run_list(const Location& location, const Search& search, bool as_json);
Result<> run_set(const Location& location, const std::string& id, catalog::Flag flag, bool value);
Result<> run_delete(const Location& location, const std::string& id);
Result<> run_prune(const Location& location, const Retention& retention);

/// Returns when it is told to stop.
Result<> run_serve(const Settings& settings, const std::vector<Path>& files);

}  // namespace afterimage::cli
