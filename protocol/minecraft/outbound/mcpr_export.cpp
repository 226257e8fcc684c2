#include "minecraft/outbound/mcpr_export.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

#include <fmt/format.h>
#include <libdeflate.h>
#include <nlohmann/json.hpp>

#include "minecraft/outbound/film.hpp"
#include "minecraft/outbound/footprint.hpp"
#include "minecraft/outbound/highlights.hpp"

namespace afterimage::minecraft {
namespace {

/// ReplayMod reads its JSON in whatever encoding is the system's own.
std::string as_ascii(const nlohmann::json& json) {
  return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string metadata_of(const Film& film, const Version& version) {
  const Replay& replay = film.playback().replay();
  const Header& header = replay.header();
  std::vector<std::string> players;
  for (const Actor& actor : replay.actors()) {
    if (actor.is_player()) {
      players.push_back(actor.uuid.to_string());
    }
  }
  return as_ascii({
      {"singleplayer", false},
      {"serverName", header.server},
      {"customServerName", header.label},
      // A duration of 0 is that of a file that was never finished.
      {"duration", std::max<std::int64_t>(film.time_of(replay.last_tick()).count(), 1)},
      {"date", header.started.value_or(UtcTime{}).time_since_epoch().count()},
      {"mcversion", version.release()},
      {"fileFormat", "MCPR"},
      {"fileFormatVersion", 14},
      {"protocol", version.protocol()},
      {"generator", "Afterimage"},
      {"selfId", -1},  // No player in it is the one who recorded it.
      {"players", players},
  });
}

Result<std::string> markers_of(const Film& film, const Highlights& highlights) {
  auto markers = nlohmann::json::array();
  const Scene* scene = nullptr;
  Result<Viewpoint> opening;
  for (const auto& [tick, name, viewpoint] : highlights.moments) {
    const Scene& its_scene = film.playback().replay().scene_at(tick);
    if (std::exchange(scene, &its_scene) != &its_scene) {
      opening = film.opening_of(its_scene);
    }
    if (!opening) {
      return fail(opening.error());
    }
    const auto [at, yaw, pitch] = viewpoint.value_or(*opening);
    const nlohmann::json position{{"x", at.x},  {"y", at.y},      {"z", at.z},
                                  {"yaw", yaw}, {"pitch", pitch}, {"roll", 0}};
    markers.push_back({{"realTimestamp", film.time_of(tick).count()},
                       {"value", {{"name", name}, {"position", position}}}});
  }
  return as_ascii(markers);
}

/// An entry of one piece. `text` is read when its turn comes.
ZipEntry text_entry(const char* name, const std::string& text) {
  return {name, [&text, given = false]() mutable -> Result<ByteView> {
            return std::exchange(given, true) ? ByteView{} : as_bytes(text);
          }};
}

McprExport report_on(const Film& film, const Highlights& highlights) {
  const auto& stand_ins = film.lexicon().stand_ins();
  McprExport report{highlights.moments.size(), {stand_ins.begin(), stand_ins.end()}};
  if (!highlights.whole) {
    report.warnings.push_back(fmt::format("only the first {} markers are kept", Highlights::most));
  }
  if (film.hole()) {
    report.warnings.push_back("the ground has a hole: " + film.hole()->message);
  }
  if (film.scenes_cropped() > 0) {
    report.warnings.push_back(fmt::format(
        "some ground is left out: a scene has room for {} chunks, within {} blocks of its start",
        Footprint::most_chunks, Footprint::furthest * 16));
  }
  return report;
}

Result<McprExport> write_film(Film& film, const Highlights& highlights, const std::string& metadata,
                              const WriteAt& write,
                              const std::function<void(double)>& on_progress) {
  const Result<std::string> markers = markers_of(film, highlights);
  if (!markers) {
    return fail(markers.error());
  }
  std::uint32_t crc32 = 0;
  std::string checksum;
  const auto next_packets = [&] {
    return film.next().map([&](ByteView piece) {
      if (piece.empty()) {
        checksum = std::to_string(crc32);
      } else {
        crc32 = libdeflate_crc32(crc32, piece.data(), piece.size());
      }
      if (on_progress) {
        on_progress(film.progress());
      }
      return piece;
    });
  };
  const std::array entries{
      ZipEntry{"recording.tmcpr", next_packets}, text_entry("recording.tmcpr.crc32", checksum),
      text_entry("metaData.json", metadata), text_entry("markers.json", *markers)};
  return write_zip(entries, write).map([&] { return report_on(film, highlights); });
}

}  // namespace

Result<McprExport> export_mcpr(const Replay& replay, const Version& version, const WriteAt& write,
                               const std::function<void(double)>& on_progress) {
  // Its times are milliseconds in 32 bits.
  constexpr std::chrono::seconds longest = std::chrono::days{24};
  if (replay.ticks() > longest.count() * replay.tick_rate()) {
    return fail(Errc::limit, "it is too long for a .mcpr file, which holds up to 24 days");
  }
  const Scene& first = replay.scenes().front();
  return survey(replay, first).and_then([&](const Setting& setting) {
    Film film{replay, stage_anchor(first, setting), version};
    return find_highlights(film.playback()).and_then([&](const Highlights& highlights) {
      return write_film(film, highlights, metadata_of(film, version), write, on_progress);
    });
  });
}

}  // namespace afterimage::minecraft
