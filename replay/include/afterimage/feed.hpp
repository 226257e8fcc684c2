#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include <afterimage/adapter.hpp>
#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/recorder.hpp>
#include <afterimage/result.hpp>
#include <afterimage/section.hpp>

namespace afterimage {

struct FeedState;

/// The one way in. The game writes what changed and then calls `commit`, once a tick; whatever it
/// does not mention is unchanged.
///
/// The game owns the feed, and one thread uses it and its recorders. A write that makes no sense
/// (a removed actor, a position that is not a number) is left out, and `commit` reports it.
/// It keeps no view that it is given.
class Feed {
 public:
  /// `tick_rate` is ticks a second, and is kept within 1 to 1,000.
  explicit Feed(int tick_rate = 20, Adapter adapter = {});
  Feed(Feed&&) noexcept;
  Feed& operator=(Feed&&) noexcept;
  ~Feed();

  /// The same name always gives the same id.
  WorldId add_world(const World& world);
  /// As `add_world`, but a world that is already there keeps its dimension.
  WorldId world(std::string_view name);

  /// A UUID that is still in the feed keeps its id and its tracks.
  ActorId add(Actor actor, const Sample& sample, WorldId world = {});
  /// Absent if no actor in the feed has this UUID.
  std::optional<ActorId> find(const Uuid& uuid) const;
  /// Corrects who an actor is, all but its UUID. A recording keeps the last description.
  void describe(ActorId id, Actor actor);
  void update(ActorId id, const Sample& sample);
  /// Moves an actor to another world.
  void transfer(ActorId id, WorldId world);
  /// The actor is gone from this tick on, though this tick's marks may still name it.
  void remove(ActorId id);

  /// Sets a track. `{}` clears it.
  void set(ActorId id, std::string_view track, Value<ActorId> value);
  void set(WorldId world, std::string_view track, Value<ActorId> value);
  /// Sets a parameter if the adapter lists it, so a game may offer all that it has. The match's and
  /// the teams' are tracks of `world`.
  void offer(Holder<ActorId> holder, std::string_view parameter, double value, WorldId world = {});

  /// A recorder keeps a mark that names one of its actors. One that names nobody is kept if its
  /// place is in the recorder's watch, or if it has no place.
  void mark(Mark mark, WorldId world = {});

  /// A block changed. Both are named as in `BlockChange`.
  void block(BlockPos at, std::string_view became, std::string_view was, WorldId world = {});

  /// Gives the feed a piece of ground, which `block` then keeps up to date.
  void load(SectionPos at, SectionPtr section, WorldId world = {});
  void unload(SectionPos at, WorldId world = {});
  /// Absent where no ground is loaded. The view lasts until the next write.
  std::optional<std::string_view> block_at(BlockPos at, WorldId world = {}) const;

  /// Takes the channels' keyframes that are due, closes `tick` with all that was written since the
  /// last commit, then runs the recorders' warnings. Ticks may skip. One that does not come after
  /// the last is refused, and its writes wait for the next. Otherwise the error is that of the
  /// first write that was left out.
  Result<> commit(Tick tick);

  /// Starts a recording, from the next commit on. The same as `Recorder{feed, anchor}`.
  [[nodiscard]] Recorder record(Anchor anchor, RecorderOptions options = {});

 private:
  friend struct FeedState;

  std::unique_ptr<FeedState> state_;
};

}  // namespace afterimage
