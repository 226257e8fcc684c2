#include <cstdio>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <afterimage/file.hpp>
#include <afterimage/store.hpp>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "minecraft/version.hpp"
#include "offline_uuid.hpp"
#include "theatre/theatre.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

using viewing::Programme;

/// They are read into memory, so that no viewer waits for a disk.
Result<Programme> named_recordings(const Location& location, const std::vector<Path>& names,
                                   Key key) {
  Programme programme;
  for (const Path& name : names) {
    const Result<> added = open_recording(location, name).and_then([&](const SourcePtr& source) {
      return source->read(0, source->size())
          .and_then([key](Bytes&& bytes) { return from_bytes(std::move(bytes), key); })
          .and_then(
              [&](const Replay& replay) { return programme.add(name.stem().string(), replay); })
          .map_error(naming(name));
    });
    if (!added) {
      return fail(added.error());
    }
  }
  return programme;
}

Result<Programme> whole_catalog(const Location& location, const std::vector<std::string>& names,
                                const Bytes& key) {
  std::set<Uuid> staff;
  for (const std::string& name : names) {
    const Uuid uuid = Uuid::parse(name).value_or(offline_uuid(name));
    if (uuid.bytes[6] >> 4 != 3) {
      spdlog::warn("no viewer will be {}: theirs are the UUIDs of offline mode, so give a name",
                   name);
    }
    staff.insert(uuid);
  }
  const auto warn = [](std::string_view warning) { spdlog::warn("{}", printable(warning)); };
  return Store::open(
             {.data = location.data, .database = location.database, .key = key, .on_warning = warn})
      .map([&](Store&& store) { return Programme{std::move(store), std::move(staff)}; });
}

}  // namespace

Result<> run_serve(const Location& location, const ServeArguments& arguments) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("afterimage"));
  spdlog::set_pattern("%Y-%m-%d %T %^%l%$: %v");

  const auto announce = [](const std::string& bound) {
    fmt::print("Join {} with {}. Ctrl+C stops the theatre.\n", bound,
               minecraft::Version::supported());
    std::fflush(stdout);
  };
  return read_key(arguments.key_file)
      .and_then([&](const Bytes& key) {
        return arguments.files.empty() ? whole_catalog(location, arguments.staff, key)
                                       : named_recordings(location, arguments.files, key);
      })
      .and_then([&](Programme&& programme) {
        return theatre::serve(std::move(programme),
                              {arguments.address, arguments.offline_mode, announce});
      });
}

}  // namespace afterimage::cli
