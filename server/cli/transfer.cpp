// export, verify and recover: the commands that read a whole recording.

#include <algorithm>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <afterimage/ghost.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "csv/csv.hpp"
#include "front.hpp"
#include "labels.hpp"
#include "recovery.hpp"
#include "viewing/words.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

/// Byte for byte, so that it keeps its digest and its signature.
Result<> copy_to(const Source& source, const Path& out) {
  return source.read(0, source.size()).and_then([&](const Bytes& bytes) {
    return NewFile::create(out)
        .and_then([&](NewFile&& file) {
          return file.write(bytes).and_then([&] { return file.commit(); });
        })
        .map_error(naming(out));
  });
}

Result<> write_csv(const Replay& replay, const Path& in, const Path& out) {
  return csv::export_trace(replay, out, ProgressLine{"writing"}.callback())
      .map_error([&](const Error& error) {
        return error.code == Errc::corrupt ? naming(in)(error) : error;
      });
}

Result<ActorIndex> actor_called(const Replay& replay, const std::string& name) {
  constexpr std::size_t most_listed = 10;
  std::vector<std::string> labels = labels_of(replay);
  if (const auto found = viewing::find_word(labels, name)) {
    return static_cast<ActorIndex>(*found);
  }
  if (labels.size() > most_listed) {
    labels.resize(most_listed);
    labels.emplace_back("and more");
  }
  return fail(Errc::invalid, fmt::format("it has no actor called \"{}\" (it has {}{})", name,
                                         labels.empty() ? "none" : "", fmt::join(labels, ", ")));
}

}  // namespace

Result<> run_export(const Location& location, const Path& in, const Path& out) {
  return open_recording(location, in).and_then([&](const SourcePtr& source) {
    return open_container(source, {}).map_error(naming(in)).and_then([&](const Container& file) {
      if (extension_of(out) != ".aimg") {
        return write_csv(file.replay, in, out);
      }
      if (const Result<> sound = read_through(file.replay); !sound) {
        warn("the copy will not verify: " + sound.error().message);
      }
      return copy_to(*source, out);
    });
  });
}

Result<> run_export_ghost(const Location& location, const Path& in, const Path& out,
                          const std::string& actor) {
  if (std::error_code ignored; std::filesystem::equivalent(in, out, ignored)) {
    return fail(Errc::invalid, out.string() + ": a ghost would replace the whole recording");
  }
  const auto extract = [&](const Container& file) {
    return actor_called(file.replay, actor).and_then([&](ActorIndex index) {
      return extract_ghost(file.replay, index);
    });
  };
  return read_recording(location, in)
      .and_then([&](const Container& file) { return extract(file).map_error(naming(in)); })
      .and_then([&](const Replay& run) { return save(run, out); })
      .map([](const Receipt& /*receipt*/) {});
}

Result<bool> run_verify(const Location& location, const Path& in,
                        const std::optional<Path>& key_file) {
  const Result<Bytes> key = read_key(key_file);
  bool recovered = false;
  const auto check = [&](const SourcePtr& source) {
    return open_container(source, *key)
        .and_then([&](const Container& container) {
          recovered = container.replay.dropped().interrupted;
          return verify_container(container, *key, ProgressLine{"checking"}.callback());
        })
        .map_error(naming(in));
  };
  return key.and_then([&](const Bytes& /*key*/) { return open_recording(location, in); })
      .and_then(check)
      .map([&](const Receipt& receipt) {
        fmt::print("{}: {}{}, ticks {} to {}, digest {}\n", printable(in.string()),
                   receipt.complete ? "whole" : "an unfinished journal, sound up to its end",
                   key_file ? " and signed with this key" : "", receipt.first.count,
                   receipt.last.count, receipt.digest);
        if (recovered && receipt.complete) {
          warn(
              "it was cut short, or recovered from a journal or a damaged file, so parts of it may "
              "be missing");
        }
        return receipt.complete;
      });
}

Result<> run_recover(const Location& location, const Path& in, const Path& out,
                     const std::optional<Path>& key_file) {
  if (std::error_code ignored; std::filesystem::equivalent(in, out, ignored)) {
    return fail(Errc::invalid,
                out.string() + ": recover does not replace its input, which may be the only copy");
  }
  const Result<Bytes> key = read_key(key_file);
  const auto read = [&](const SourcePtr& source) {
    const Result<Front> front = read_front(source, {}, IfAstray::search);
    if (front && front->is_signed && !key_file) {
      warn("it is signed, and without --key-file the new file will not be");
    }
    return salvage(source, *key).map_error(naming(in));
  };
  const auto write = [&](const Salvage& saved) {
    std::ranges::for_each(saved.losses, warn);
    return save_container(saved.replay, out, *key, ProgressLine{"writing"}.callback());
  };
  return key.and_then([&](const Bytes& /*key*/) { return open_recording(location, in); })
      .and_then(read)
      .and_then(write)
      .map([&](const Receipt& receipt) {
        fmt::print("{}: ticks {} to {}, digest {}\n", printable(out.string()), receipt.first.count,
                   receipt.last.count, receipt.digest);
      });
}

}  // namespace afterimage::cli
