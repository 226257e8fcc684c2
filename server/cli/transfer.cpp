// import, export and verify: the commands that read a whole file.

#include <chrono>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "container.hpp"
#include "csv/csv.hpp"
#include "disk.hpp"
#include "minecraft/inbound/mcpr.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

constexpr std::size_t max_csv_size = std::size_t{1} << 30;
constexpr std::size_t max_key_size = 4096;

/// The key is the file's bytes, less a line ending, which editors add and remove as they please.
Result<Bytes> read_key(const std::optional<Path>& path) {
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

Result<Replay> read_csv(const ImportArguments& arguments, RecorderOptions options) {
  ProgressLine progress{"reading"};
  options.header.started = std::chrono::floor<UtcTime::duration>(std::chrono::system_clock::now());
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

}  // namespace

std::string extension_of(const Path& path) {
  return boost::to_lower_copy(path.extension().string());
}

Result<> run_import(const ImportArguments& arguments) {
  const Result<Bytes> key = read_key(arguments.key_file);
  if (!key) {
    return fail(key.error());
  }
  RecorderOptions options{.header = {.label = arguments.label.value_or(arguments.in.stem())}};
  if (arguments.look_steps) {
    options.player_look_steps = options.other_look_steps = *arguments.look_steps;
  }

  const auto read = extension_of(arguments.in) == ".mcpr" ? read_mcpr : read_csv;
  return read(arguments, options).and_then([&](const Replay& replay) {
    return save_container(replay, arguments.out, *key, ProgressLine{"writing"}.callback())
        .map([&](const Receipt& receipt) {
          fmt::print("{}: {}, {}, digest {}\n", printable(arguments.out.string()),
                     clock_time(replay.ticks(), replay.tick_rate()),
                     counted(replay.actors().size(), "actor"), receipt.digest);
        });
  });
}

Result<> run_export(const Path& in, const Path& out) {
  return open_container(in, {}).and_then([&](const Container& container) {
    return csv::export_trace(container.replay, out, ProgressLine{"writing"}.callback())
        .map_error([&](const Error& error) {
          return error.code == Errc::corrupt ? naming(in)(error) : error;
        });
  });
}

Result<> run_verify(const Path& in, const std::optional<Path>& key_file) {
  const Result<Bytes> key = read_key(key_file);
  return key.and_then([&](const Bytes& secret) { return open_container(in, secret); })
      .and_then([&](const Container& container) {
        return verify_container(container, *key, ProgressLine{"checking"}.callback())
            .map_error(naming(in));
      })
      .map([&](const Receipt& receipt) {
        fmt::print("{}: whole{}, ticks {} to {}, digest {}\n", printable(in.string()),
                   key_file ? " and signed with this key" : "", receipt.first.count,
                   receipt.last.count, receipt.digest);
      });
}

}  // namespace afterimage::cli
