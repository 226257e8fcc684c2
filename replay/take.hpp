#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <afterimage/recorder.hpp>

#include "cast.hpp"
#include "feed_state.hpp"
#include "surroundings.hpp"
#include "tape.hpp"

namespace afterimage {

/// A recording in progress: it chooses what of its feed goes on its tape. The methods are those of
/// `Recorder`, and may be called only while the feed lives.
class Take {
 public:
  /// The anchor and the options must be in range.
  Take(FeedState& feed, Anchor anchor, const RecorderOptions& options);

  Result<> follow(ActorId actor);
  Result<> follow(const Channel& channel);
  Result<> watch(double radius);
  Result<> block(BlockPos at, std::string_view became, std::string_view was);
  void reset();
  Result<> mark(Mark mark);
  Result<> cut_to(Anchor anchor);

  bool follows(std::string_view channel) const { return channels_.contains(channel); }

  /// False, having taken nothing, if the tick is past the limit of time or size.
  bool read_tick(Tick tick);
  const Dropped& dropped() { return tape_.dropped(); }
  Tape& tape() { return tape_; }
  Replay finish() &&;

 private:
  bool in_watch(WorldId world, Vec3 point) const;
  bool in_watch(WorldId world, BlockPos block) const;
  bool in_watch(WorldId world, SectionPos section) const;
  bool keeps(const FeedState::MarkEvent& event) const;
  /// Of the records that it keeps of the open tick, with what is spent around each.
  std::size_t record_bytes() const;
  bool is_around(WorldId world, SectionPos section) const;

  void look_around();
  void read_blocks();
  void read_ground();
  void write_mark(const Mark& mark);
  void write_tick(Tick tick);

  FeedState* feed_;
  Anchor anchor_;
  std::int64_t max_ticks_;
  Tape tape_;
  Cast cast_;
  std::set<std::string, std::less<>> channels_;

  bool keep_ground_;
  std::optional<Surroundings> surroundings_;  // Until there is a watch.
  std::optional<double> radius_;
  bool ground_is_stale_ = false;  // The watch has moved or grown since the last tick.
  std::size_t blocks_read_ = 0;   // Of the feed's, in this tick.
  std::vector<Mark> own_marks_;
};

Result<> check(const FeedState& feed, Anchor anchor);

}  // namespace afterimage
