#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <afterimage/adapter_file.hpp>

#include "adapter_text.hpp"
#include "letter_case.hpp"

namespace afterimage {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_adapter_size = 1 << 20;

auto fail_in(const fs::path& path, Errc code, std::string_view message) {
  return fail(code, fmt::format("{}: {}", path.string(), message));
}

Result<AdapterFile> read_adapter_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) {
    return fail_in(path, Errc::io, error.message());
  }
  if (size > max_adapter_size) {
    return fail_in(path, Errc::limit, "an adapter may be 1 MiB");
  }
  std::string text(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(text.data(), std::ssize(text))) {
    return fail_in(path, Errc::io, "it cannot be read");
  }
  return parse_adapter(text).map_error(
      [&](const Error& fault) { return fail_in(path, fault.code, fault.message).value(); });
}

/// Editors and macOS leave files of their own whose names start with a dot.
Result<std::set<fs::path>> adapter_files(const fs::path& folder) {
  std::set<fs::path> files;
  try {
    for (const fs::path& path : fs::directory_iterator{folder}) {
      const std::string name = path.filename().string();
      if (in_lower_case(name).ends_with(".toml") && !name.starts_with('.')) {
        files.insert(path);
      }
    }
  } catch (const fs::filesystem_error& error) {
    return fail_in(folder, Errc::io, error.code().message());
  }
  return files;
}

}  // namespace

Result<Adapter> load_adapter(const fs::path& file) {
  return read_adapter_file(file).map([](AdapterFile&& read) { return std::move(read.adapter); });
}

Result<Adapter> find_adapter(const fs::path& folder, std::string_view game,
                             std::string_view version) {
  const std::optional<GameVersion> numbers = parse_game_version(version);
  if (!numbers) {
    return fail(Errc::invalid, fmt::format(R"("{}" is not a version such as "1.4.2")", version));
  }
  return adapter_files(folder).and_then([&](const std::set<fs::path>& files) -> Result<Adapter> {
    std::map<std::string, Adapter> found;
    for (const fs::path& path : files) {
      Result<AdapterFile> file = read_adapter_file(path);
      if (!file) {
        return fail(file.error());
      }
      if (same_in_any_case(file->game, game) && file->covers(*numbers)) {
        found.emplace(path.filename().string(), std::move(file->adapter));
      }
    }
    if (found.size() == 1) {
      return std::move(found.begin()->second);
    }
    const std::string which =
        found.empty()
            ? "no adapter is"
            : fmt::format("both {} and {} are", found.begin()->first, found.rbegin()->first);
    return fail_in(folder, Errc::invalid, fmt::format("{} for {} {}", which, game, version));
  });
}

}  // namespace afterimage
