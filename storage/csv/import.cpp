#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include <fmt/format.h>

#include <afterimage/feed.hpp>

#include "csv/csv.hpp"
#include "csv/trace.hpp"

namespace afterimage::csv {
namespace {

using Rows = std::span<const Trace::Row>;

/// Plays a trace into a feed. A recorder's refusals are all limits, which it warns of and counts.
class TracePlayer {
 public:
  TracePlayer(const Trace& trace, BlockPos anchor, const RecorderOptions& options)
      : trace_{&trace}, recorder_{feed_, anchor, options} {
    recorder_.watch(std::numeric_limits<double>::infinity());
  }

  bool recording() const { return recorder_.recording(); }

  /// `rows` are all those of `tick`.
  Result<> play(Tick tick, Rows rows) {
    for (const Trace::Row& row : rows) {
      place(row.actor, row.sample);
    }
    for (const Trace::Row& row : rows) {
      if (row.swings) {
        feed_.mark({.kind = marks::swing, .actor = present_[row.actor]});
      }
      if (row.hits) {
        hit(present_[row.actor], *row.hits);
      }
    }
    std::erase_if(present_, [&](const auto& entry) {
      const bool gone = !std::ranges::binary_search(rows, entry.first, {}, &Trace::Row::actor);
      if (gone) {
        feed_.remove(entry.second);
      }
      return gone;
    });
    return feed_.commit(tick);
  }

  Result<Replay> stop() { return recorder_.stop(); }

 private:
  void place(std::size_t index, const Sample& sample) {
    if (const auto known = present_.find(index); known != present_.end()) {
      feed_.update(known->second, sample);
      return;
    }
    const ActorId id = present_[index] = feed_.add(trace_->actors[index], sample);
    if (sample.presence != Presence::alive) {
      recorder_.follow(id);  // The watch would pass it over, but the file names it.
    }
  }

  void hit(ActorId attacker, std::size_t victim) {
    if (!present_.contains(victim)) {
      place(victim, {.presence = Presence::spectating});
    }
    feed_.mark({.kind = marks::attack, .actor = attacker, .target = present_[victim]});
    feed_.mark({.kind = marks::hurt, .actor = present_[victim], .target = attacker});
  }

  const Trace* trace_;
  Feed feed_;
  Recorder recorder_;
  std::map<std::size_t, ActorId> present_;
};

Result<Replay> record(const Trace& trace, BlockPos anchor, const RecorderOptions& options) {
  TracePlayer player{trace, anchor, options};
  Result<> played;
  for (Rows rest = trace.rows; played && !rest.empty() && player.recording();) {
    const Tick tick = rest.front().tick;
    const auto later = std::ranges::upper_bound(rest, tick, {}, &Trace::Row::tick);
    played = player.play(tick, {rest.begin(), later});
    rest = {later, rest.end()};
    if (played && !rest.empty() && rest.front().tick != tick + 1) {
      played = player.play(tick + 1, {});  // No row means not there, for a whole tick too.
    }
  }
  return played.and_then([&] { return player.stop(); });
}

}  // namespace

Result<Replay> import_trace(std::string_view text, BlockPos anchor, const RecorderOptions& options,
                            const Progress& progress) {
  return read_trace(text, progress).and_then([&](const Trace& trace) {
    for (const std::string& column : trace.unknown_columns) {
      if (options.on_warning) {
        options.on_warning(fmt::format("the column \"{}\" is not known, and is left out", column));
      }
    }
    return record(trace, anchor, options);
  });
}

}  // namespace afterimage::csv
