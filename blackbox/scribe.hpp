#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include <afterimage/black_box.hpp>

#include "feed_state.hpp"
#include "log.hpp"

namespace afterimage {

/// Takes down each commit of a feed in a log, and chooses which bodies are worth it.
class Scribe {
 public:
  /// Both must outlive it.
  Scribe(const FeedState& feed, LogRows<Strip>& log) : feed_{&feed}, log_{&log} {}

  void configure(const BlackBoxOptions& settings, std::set<Uuid> hidden);
  /// With `whole`, this commit alone tells a reader about everybody.
  void write(Tick tick, bool whole);

  const std::set<Uuid>& hidden() const { return hidden_; }
  std::size_t entities() const { return entities_; }
  std::size_t entities_left_out() const { return left_out_; }
  /// The memory of all the descriptions, and of all the retired sections, that it has logged.
  std::size_t described() const { return described_; }
  std::size_t retired() const { return retired_; }
  std::size_t memory() const {
    return slots_.capacity() * sizeof(Slot) + out_.capacity() +
           strolls_.capacity() * sizeof(Stroll) + dashes_.capacity() * sizeof(Dash);
  }

 private:
  using Body = FeedState::Body;

  /// What the log last said of one of the feed's slots. A nudge needs only its first line of cache.
  struct alignas(64) Slot {
    Motion motion;
    Standing standing = Standing::absent;
    enum class Seat : std::uint8_t { none, player, entity, left_out } seat = Seat::none;
    bool hidden = false;
    WorldId world{};
    std::shared_ptr<const Actor> actor;

    int look_steps() const { return seat == Seat::player ? player_look_steps : other_look_steps; }
  };

  void describe(Slot& slot, const Body& body);
  void seat(Slot& slot, Slot::Seat seat);
  void share_out_seats();
  static Standing standing_of(const Slot& slot, const Body& body);

  void write_touched(std::size_t turn);
  bool nudge(std::uint32_t index, Slot& slot, const Sample& sample);
  template <class Nudge>
  void write_nudges(Record record, std::vector<Nudge>& nudges);
  void write_body(std::uint32_t index, bool restate);
  void write_motion(std::uint32_t index, Slot& slot, const Frame& frame);
  void write_whole(std::uint32_t index, Slot& slot, const Body& body);
  template <class Wanted>
  void write_tracks(Record record, std::size_t owner, const Tracks& tracks, Wanted wanted);
  void write_gauges();
  void write_mark(const FeedState::MarkEvent& event);
  void write_silent_quits();
  void write_ground();
  void write_channels();
  void start(Record record, std::size_t subject);

  const FeedState* feed_;
  LogRows<Strip>* log_;
  std::set<Uuid> hidden_;
  std::size_t max_entities_ = 0;
  int radius_ = 0;

  std::vector<Slot> slots_;
  std::size_t entities_ = 0;
  std::size_t left_out_ = 0;
  bool stale_ = false;  // Any body may have changed, without the feed having touched it.
  std::size_t commits_ = 0;
  std::optional<Tick> last_beat_;
  std::size_t described_ = 0;
  std::size_t retired_ = 0;

  ByteWriter out_;
  std::vector<Stroll> strolls_;  // Those that have yet to go into `out_`.
  std::vector<Dash> dashes_;
  std::uint32_t last_moved_ = 0;
  std::vector<const Body*> leavers_;
  std::vector<std::array<std::int64_t, 3>> near_players_;
};

}  // namespace afterimage
