#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "feed_state.hpp"
#include "history.hpp"

namespace afterimage {

/// Reads a log forwards, and shows the game as it was at one tick after another.
class Rerun {
 public:
  struct Track {
    std::string name;
    Value<ActorId> value;
  };

  struct Body {
    std::uint32_t generation = 0;
    Standing standing = Standing::absent;
    Standing standing_before = Standing::absent;  ///< At the tick before.
    bool leaving = false;  ///< It is gone from this tick on, though marks may still name it.
    bool revised = false;  ///< Its description or tracks were written in this tick.
    WorldId world{};
    const Actor* actor = nullptr;
    Motion motion;
    std::vector<Track> tracks;
    WorldId world_before{};  ///< Where it was at the tick before, if it had a place.
    Millimetres position_before{};

    bool is_there() const { return standing == Standing::alive && !leaving; }
    BlockPos block() const;
    BlockPos block_before() const;
    Sample sample() const { return to_sample(motion.frame(), {}, look_steps_of(*actor)); }
  };

  struct SectionChange {
    WorldId world;
    SectionPos at;
    SectionPtr replaced;
    bool forgotten = false;  ///< It replaced something, for which the ring had no more room.
  };

  struct Written {
    RecordLabel<ChannelName> label;
    ByteView bytes;
  };

  using GroundChange = std::variant<FeedState::BlockEvent, SectionChange>;

  /// `history` must outlive it. Its views of text last as long as it does.
  explicit Rerun(const History& history);
  /// Follows a ring's own log from commit `first`, between turns. Its views of text last only until
  /// it advances, and its actors for as long as the ring has the commit that last stated them.
  Rerun(const LogRows<Lent>& log, std::size_t first);

  /// `tick` is in the log, and after the last that was asked for.
  void advance_to(Tick tick);
  void restart();

  Tick tick() const { return tick_; }
  /// By slot.
  std::span<const Body> bodies() const { return bodies_; }
  /// Null if the ring was not keeping it.
  const Body* find(std::optional<ActorId> id) const;
  std::span<const Track> tracks(WorldId world) const;

  // Of this tick alone.
  std::span<const FeedState::MarkEvent> marks() const { return marks_; }
  std::span<const GroundChange> ground() const { return ground_; }
  std::span<const Written> channel_records() const { return channel_records_; }

 private:
  void open_tick();
  void read_commit();
  void read_record(Record record, ByteReader& in);
  void read_body(Body& body, ByteReader& in);
  void read_mark(WorldId world, ByteReader& in);
  void read_section(WorldId world, ByteReader& in);
  Body& slot(std::size_t index);

  LogRows<Lent> log_;
  Bytes bytes_;  // All of a history's, or one commit's of a ring.
  std::size_t bytes_start_ = 0;
  std::size_t next_commit_;
  Commit cursor_;
  Tick tick_;

  std::vector<Body> bodies_;
  std::vector<std::size_t> unsettled_;  // Slots that say something about this tick alone.
  std::vector<std::vector<Track>> world_tracks_;
  std::vector<FeedState::MarkEvent> marks_;
  std::vector<GroundChange> ground_;
  std::vector<Written> channel_records_;
};

}  // namespace afterimage
