#include "cli/mcpr.hpp"

#include <algorithm>
#include <span>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "disk.hpp"
#include "minecraft/outbound/mcpr_export.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

using minecraft::McprExport;
using minecraft::Version;

Result<McprExport> write_mcpr(const Replay& replay, const Version& version, const Path& in,
                              const Path& out) {
  return NewFile::create(out)
      .and_then([&](NewFile&& file) {
        const auto write = [&](std::uint64_t offset, ByteView bytes) {
          return file.write_at(offset, bytes);
        };
        return export_mcpr(replay, version, write, ProgressLine{"writing"}.callback())
            .and_then([&](const McprExport& report) {
              return file.commit().map([&] { return report; });
            });
      })
      .map_error(
          [&](const Error& error) { return naming(error.code == Errc::io ? out : in)(error); });
}

void warn_of_stand_ins(std::span<const std::string> names, const Version& version) {
  constexpr std::size_t most_listed = 20;
  if (!names.empty()) {
    warn(fmt::format("Minecraft {} gets stand-ins for {}: {}{}", version.release(),
                     counted(names.size(), "name"),
                     fmt::join(names.first(std::min(names.size(), most_listed)), ", "),
                     names.size() > most_listed ? ", ..." : ""));
  }
}

}  // namespace

std::optional<std::int32_t> parse_protocol(std::string_view text) {
  for (const Version& version : Version::all()) {
    if (std::to_string(version.protocol()) == text ||
        std::ranges::count(version.releases(), text) > 0) {
      return version.protocol();
    }
  }
  return std::nullopt;
}

std::string_view protocol_choices() {
  static const std::string choices = "a release or a protocol of " + Version::supported();
  return choices;
}

Result<> run_export_mcpr(const Location& location, const Path& in, const Path& out,
                         std::optional<std::int32_t> protocol) {
  const Version& version = protocol ? *Version::find(*protocol) : Version::newest();
  const auto write = [&](const Container& file) {
    return write_mcpr(file.replay, version, in, out).map([&](const McprExport& report) {
      warn_of_stand_ins(report.stand_ins, version);
      std::ranges::for_each(report.warnings, warn);
      fmt::print("{}: {}, {}, for Minecraft {}\n", printable(out.string()),
                 clock_time(file.replay.ticks(), file.replay.tick_rate()),
                 counted(report.markers, "marker"), fmt::join(version.releases(), ", "));
    });
  };
  return read_recording(location, in).and_then(write);
}

}  // namespace afterimage::cli
