#include "cli/inputs.hpp"

#include <system_error>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "catalog/id.hpp"
#include "cli/console.hpp"
#include "limits.hpp"

namespace afterimage::cli {
namespace {

constexpr std::size_t max_key_size = 4096;

/// False if it cannot be told, so that opening it gives the reason.
bool is_missing(const std::filesystem::path& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

bool names_an_entry(const std::filesystem::path& name) {
  return catalog::is_id(name.string()) && is_missing(name);
}

Result<SourcePtr> open_entry(const catalog::Location& location, const std::string& id) {
  // A waiting file is removed only once it is in the catalog, so this order misses none.
  if (Result<SourcePtr> waiting = open_file(location.pending_file(id), max_file_size)) {
    return waiting;
  }
  return existing_catalog(location)
      .and_then([&](catalog::Catalog&& catalog) { return catalog.fetch_bytes(id); })
      .map([&](Exported&& file) {
        for (const std::string& warning : file.warnings) {
          warn(fmt::format("{}: {}", id, warning));
        }
        return source_of(std::move(file.bytes));
      })
      .map_error([&](Error error) {
        if (error.code == Errc::invalid) {
          error.message = fmt::format("{}: there is no such file, and {}", id, error.message);
        }
        return error;
      });
}

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  return boost::to_lower_copy(path.extension().string());
}

bool names_a_recording(const std::filesystem::path& name) {
  return names_an_entry(name) || extension_of(name) == ".aimg";
}

Result<SourcePtr> open_recording(const catalog::Location& location,
                                 const std::filesystem::path& name) {
  return names_an_entry(name) ? open_entry(location, name)
                              : open_file(name, max_file_size).map_error(naming(name));
}

Result<Container> read_recording(const catalog::Location& location,
                                 const std::filesystem::path& name) {
  return open_recording(location, name).and_then([&](const SourcePtr& source) {
    return open_container(source, {}).map_error(naming(name));
  });
}

Result<catalog::Catalog> existing_catalog(const catalog::Location& location) {
  if (location.database.empty() && is_missing(location.sqlite_file())) {
    return fail(Errc::invalid, "there is no catalog in " + location.data.string());
  }
  return catalog::Catalog{location};
}

Result<Bytes> read_key(const std::optional<std::filesystem::path>& path) {
  if (!path) {
    return Bytes{};
  }
  const auto trim = [](Bytes key) -> Result<Bytes> {
    key.resize(as_text(key).find_last_not_of("\r\n") + 1);
    if (key.empty()) {
      return fail(Errc::invalid, "the key file is empty");
    }
    return key;
  };
  return read_file(*path, max_key_size).and_then(trim).map_error(naming(*path));
}

}  // namespace afterimage::cli
