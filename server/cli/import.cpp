#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catalog/id.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "csv/csv.hpp"
#include "disk.hpp"
#include "minecraft/inbound/mcpr.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

constexpr std::size_t max_csv_size = std::size_t{1} << 30;

Result<Replay> read_csv(const ImportArguments& arguments, RecorderOptions options) {
  ProgressLine progress{"reading"};
  options.header.started = catalog::utc_now();
  options.on_warning = warn;
  return read_file(arguments.in, max_csv_size)
      .and_then([&](const Bytes& text) {
        return csv::import_trace(as_text(text), arguments.anchor.value_or(BlockPos{}), options,
                                 progress.callback());
      })
      .map_error(naming(arguments.in));
}

Result<Replay> read_mcpr(const ImportArguments& arguments, RecorderOptions options) {
  ProgressLine progress{"reading"};
  return minecraft::import_mcpr(
             arguments.in,
             {std::move(options), arguments.anchor.value_or(BlockPos{}), progress.callback()})
      .map([](minecraft::McprImport&& import) {
        for (const std::string& warning : import.warnings) {
          warn(warning);
        }
        std::uint64_t total = 0;
        std::vector<std::string> kinds;
        for (const auto& [kind, count] : import.unread) {
          total += count;
          kinds.push_back(fmt::format("{}: {}", kind, count));
        }
        if (total > 0) {
          warn(fmt::format("could not read {} packets ({})", total, fmt::join(kinds, ", ")));
        }
        return std::move(import.replay);
      });
}

Result<Replay> convert(const ImportArguments& arguments) {
  RecorderOptions options{.header = {.label = arguments.label.value_or(arguments.in.stem()),
                                     .server = arguments.server,
                                     .kind = arguments.kind},
                          .position_tolerance = arguments.tolerance,
                          .angle_tolerance = arguments.angle_tolerance};
  if (arguments.look_steps) {
    options.player_look_steps = options.other_look_steps = *arguments.look_steps;
  }
  return (extension_of(arguments.in) == ".mcpr" ? read_mcpr : read_csv)(arguments, options);
}

Result<> import_to_file(const ImportArguments& arguments, Key key) {
  return convert(arguments).and_then([&](const Replay& replay) {
    return save_container(replay, arguments.out, key, ProgressLine{"writing"}.callback())
        .map([&](const Receipt& receipt) {
          fmt::print("{}: {}, {}, digest {}\n", printable(arguments.out.string()),
                     clock_time(replay.ticks(), replay.tick_rate()),
                     counted(replay.actors().size(), "actor"), receipt.digest);
        });
  });
}

/// Those that the catalog lets pass.
void warn_of_flaws(const SourcePtr& source, Key key) {
  const Result<Container> file = open_container(source, key);
  if (file && file->is_signed && key.empty()) {
    warn("it is signed, and without --key-file an edit to it goes unnoticed");
  }
  if (const Result<> sound = file ? read_through(file->replay) : Result<>{}; !sound) {
    warn("it does not verify: " + sound.error().message);
  }
}

/// A recording is taken as it is, so that it keeps its digest and its signature.
Result<Bytes> file_to_store(const Location& location, const ImportArguments& arguments, Key key) {
  if (names_a_recording(arguments.in)) {
    return open_recording(location, arguments.in).and_then([key](const SourcePtr& source) {
      warn_of_flaws(source, key);
      return source->read(0, source->size());
    });
  }
  return convert(arguments).and_then([&](const Replay& replay) {
    return write_container(replay, key, ProgressLine{"writing"}.callback());
  });
}

Result<> import_to_catalog(const Location& location, const ImportArguments& arguments, Key key) {
  const std::string id = catalog::new_id();
  return file_to_store(location, arguments, key)
      .and_then([&](const Bytes& file) {
        return catalog::make_deposit(id, file, key, catalog::utc_now())
            .map_error(naming(arguments.in));
      })
      .and_then(
          [&](const catalog::Deposit& deposit) { return catalog::Catalog{location}.put(deposit); })
      .map([&] { fmt::print("{}\n", id); });
}

}  // namespace

Result<> run_import(const Location& location, const ImportArguments& arguments) {
  return read_key(arguments.key_file).and_then([&](const Bytes& key) {
    return arguments.out.empty() ? import_to_catalog(location, arguments, key)
                                 : import_to_file(arguments, key);
  });
}

}  // namespace afterimage::cli
