#include "minecraft/inbound/mcpr.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <afterimage/adapter_file.hpp>
#include <afterimage/feed.hpp>

#include "feed_state.hpp"
#include "minecraft/inbound/archive.hpp"
#include "minecraft/inbound/burst_clock.hpp"
#include "minecraft/inbound/decoder.hpp"
#include "minecraft/inbound/mcpr_frames.hpp"
#include "minecraft/inbound/mcpr_notes.hpp"

namespace afterimage::minecraft {
namespace {

using namespace inbound;
using std::chrono::milliseconds;

/// Of packets, their kilobytes, and the blocks and sections that they change.
constexpr std::size_t max_load_a_tick = 65'536;

/// Plays a capture's packets into a feed, and records it.
class Importer {
 public:
  Importer(const McprMetadata& metadata, McprOptions options)
      : options_{std::move(options)}, decoder_{*metadata.version, realm_} {
    Header& header = options_.recorder.header;
    header.started = header.started ? header.started : metadata.started;
    header.server = header.server.empty() ? metadata.server : header.server;
    options_.recorder.on_warning =
        [this, pass_on = std::move(options_.recorder.on_warning)](std::string_view warning) {
          warn(std::string{warning});
          if (pass_on) {
            pass_on(warning);
          }
        };
    if (metadata.unfinished) {
      warn("the capture's duration is 0, so it may not have been finished");
    }
  }
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;

  Result<McprImport> run(const Archive& archive, McprFrames frames) {
    if (auto markers = read_mcpr_markers(archive)) {
      markers_ = *std::move(markers);
    } else {
      warn("the markers were left out: " + markers.error().message);
    }
    if (read_to_end(frames)) {
      if (const auto checked = check_mcpr_crc32(archive, frames.crc32()); !checked) {
        warn("the capture may have been changed or damaged: " + checked.error().message);
      }
    }
    if (steps_back_ > 0) {
      warn(fmt::format("the time steps back at {} packets, which were kept in order", steps_back_));
    }
    return finish();
  }

 private:
  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  /// False if damage, or one of the recorder's limits, ended it early.
  bool read_to_end(McprFrames& frames) {
    while (!recorder_ || recorder_->recording()) {
      const auto frame = frames.next();
      if (!frame) {
        warn(fmt::format("the capture was read only up to {:.2f} s: {}",
                         std::chrono::duration<double>{now_}.count(), frame.error().message));
        return false;
      }
      if (!*frame) {
        return true;
      }
      if (!(*frame)->packet.empty()) {
        play(**frame);
      }
      if (options_.on_progress) {
        report(frames.progress());
      }
    }
    return false;
  }

  void play(const McprFrame& frame) {
    // A clock that was set back goes on from where it had got to, or all that it then stamped
    // would be of one tick. After a stray stamp, the next is ahead again, and is believed.
    const milliseconds passed = frame.time - std::exchange(stamp_, frame.time);
    steps_back_ += passed.count() < 0 ? 1U : 0U;
    now_ = frame.time >= now_ ? frame.time : now_ + std::max(passed, milliseconds{0});
    while (recorder_ && next_marker_ < markers_.size() && markers_[next_marker_].time <= stamp_) {
      advance_to(markers_[next_marker_].time + (now_ - stamp_));
      place_next_marker();
    }
    advance_to(now_);
    decoder_.read(frame.packet);
    follow_player();
    end_crowded_tick(frame.packet);
  }

  /// A tick is held in memory until it ends, and a capture may stamp any amount with one time. The
  /// clock catches up with the ticks that this takes.
  void end_crowded_tick(ByteView packet) {
    packet_load_ += 1 + packet.size() / 1024;
    const FeedState& open = FeedState::of(feed_);
    if (packet_load_ + open.blocks.size() + open.sections.size() >= max_load_a_tick) {
      commit();
      ++tick_;
    }
  }

  void advance_to(milliseconds time) {
    // A bundle holds its tick open, but not for long: the capture may have lost its end.
    const Tick tick = clock_.at(time);
    if (tick - tick_ > (decoder_.in_bundle() ? 1 : 0)) {
      commit();
      tick_ = tick;
    }
  }

  void commit() {
    packet_load_ = 0;
    if (const auto committed = realm_.commit(tick_); !committed) {
      warn_of_refusal(committed.error());
    }
  }

  /// Starts the recording in the player's first world, and a scene in each that follows.
  void follow_player() {
    const auto arrival = decoder_.arrival();
    if (!arrival || std::exchange(visit_, arrival->visit) == arrival->visit) {
      return;
    }
    Result<> started;
    if (recorder_) {
      started = recorder_->cut_to(arrival->anchor);
    } else {
      recorder_.emplace(feed_, Anchor{options_.anchor, arrival->anchor.world}, options_.recorder);
      started = recorder_->watch(std::numeric_limits<double>::infinity());
    }
    if (!started) {
      warn_of_refusal(started.error());
    }
  }

  void place_next_marker() {
    const McprMarker& marker = markers_[next_marker_++];
    const auto marked =
        recorder_->mark({.kind = "marker", .place = marker.place, .text = marker.name});
    if (!marked) {
      warn_of_refusal(marked.error());
    }
  }

  /// Only of the first, and not of those that follow from the recorder's having stopped.
  void warn_of_refusal(const Error& error) {
    if ((!recorder_ || recorder_->recording()) && !std::exchange(refused_, true)) {
      warn("some of the capture was left out, starting with this: " + error.message);
    }
  }

  /// In hundredths, since a long capture has millions of frames.
  void report(double fraction) {
    if (options_.on_progress && fraction > reported_ &&
        (fraction >= reported_ + 0.01 || fraction == 1)) {
      reported_ = fraction;
      options_.on_progress(fraction);
    }
  }

  Result<McprImport> finish() {
    if (!recorder_) {
      const std::string why = warnings_.empty() ? "" : fmt::format(" ({})", warnings_.back());
      return fail(Errc::invalid, "the capture never puts its player in a world" + why);
    }
    while (next_marker_ < markers_.size()) {
      place_next_marker();
    }
    commit();
    report(1);
    auto replay = recorder_->stop();
    if (!replay) {
      return fail(replay.error());
    }
    const Tally& tally = decoder_.tally();
    return McprImport{*std::move(replay), tally.packets, tally.unread, std::move(warnings_)};
  }

  McprOptions options_;
  std::vector<std::string> warnings_;
  bool refused_ = false;
  double reported_ = 0;

  Feed feed_{20, minecraft_adapter()};
  Realm realm_{feed_};
  Decoder decoder_;
  std::optional<Recorder> recorder_;
  std::uint64_t visit_ = 0;

  BurstClock clock_;
  milliseconds stamp_{0};  // The last frame's time,
  milliseconds now_{0};    // and ours for it, which never steps back.
  Tick tick_;
  std::size_t packet_load_ = 0;  // In this tick.
  std::uint64_t steps_back_ = 0;

  std::vector<McprMarker> markers_;
  std::size_t next_marker_ = 0;
};

Result<McprImport> import_archive(const Archive& archive, McprOptions options) {
  auto recording = archive.entry("recording.tmcpr");
  if (!recording) {
    return fail(recording.error());
  }
  const auto metadata = read_mcpr_metadata(archive);
  if (!metadata) {
    return fail(metadata.error());
  }
  return Importer{*metadata, std::move(options)}.run(archive, McprFrames{*std::move(recording)});
}

}  // namespace

Result<McprImport> import_mcpr(const std::filesystem::path& path, McprOptions options) {
  const auto archive = Archive::open(path);
  auto imported = archive ? import_archive(*archive, std::move(options)) : fail(archive.error());
  if (!imported) {
    const Error& error = imported.error();
    return fail(error.code, fmt::format("cannot import {}: {}", path.string(), error.message));
  }
  return imported;
}

}  // namespace afterimage::minecraft
