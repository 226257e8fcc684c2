// export, verify and recover: the commands that read a whole recording.

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "csv/csv.hpp"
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

}  // namespace

Result<> run_export(const Location& location, const Path& in, const Path& out) {
  return open_recording(location, in).and_then([&](const SourcePtr& source) {
    return open_container(source, {}).map_error(naming(in)).and_then([&](const Container& file) {
      return extension_of(out) == ".aimg" ? copy_to(*source, out) : write_csv(file.replay, in, out);
    });
  });
}

Result<> run_verify(const Location& location, const Path& in, const std::optional<Path>& key_file) {
  const Result<Bytes> key = read_key(key_file);
  const auto check = [&](const SourcePtr& source) {
    return open_container(source, *key)
        .and_then([&](const Container& container) {
          return verify_container(container, *key, ProgressLine{"checking"}.callback());
        })
        .map_error(naming(in));
  };
  return key.and_then([&](const Bytes& /*key*/) { return open_recording(location, in); })
      .and_then(check)
      .map([&](const Receipt& receipt) {
        fmt::print("{}: whole{}, ticks {} to {}, digest {}\n", printable(in.string()),
                   key_file ? " and signed with this key" : "", receipt.first.count,
                   receipt.last.count, receipt.digest);
      });
}

}  // namespace afterimage::cli
