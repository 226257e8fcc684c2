#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include <afterimage/adapter.hpp>
#include <afterimage/feed.hpp>
#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

#include "adapting.hpp"
#include "hashing.hpp"
#include "name_table.hpp"
#include "slot_list.hpp"
#include "switchboard.hpp"
#include "terrain.hpp"

namespace afterimage {

/// The tracks of one actor or world. One that was cleared stays, holding nothing.
class Tracks {
 public:
  struct Track {
    std::string name;
    std::variant<std::monostate, double, std::string, ActorId> held;
    bool changed = false;  ///< In this tick.

    Value<ActorId> value() const;
  };

  /// Whether that changed anything. Fails if there are too many.
  Result<bool> set(std::string_view name, const Value<ActorId>& value);

  /// Whether that track holds a number that is within `tolerance` of this one.
  bool is_near(std::string_view name, double number, double tolerance) const;

  void open_next_tick();

  auto begin() const { return tracks_.begin(); }
  auto end() const { return tracks_.end(); }

 private:
  std::vector<Track> tracks_;
};

/// What takes each tick from a feed: a recorder, or the black box.
class FeedReader {
 public:
  virtual ~FeedReader() = default;

  /// Must not call the user's code, since the feed is mid-commit.
  virtual void read_tick(Tick tick) = 0;
  /// The feed is ready for the next tick, so callbacks may run.
  virtual void after_tick() = 0;
  virtual void feed_destroyed() = 0;

  /// A reader that starts to keep a channel also tells `Switchboard::tune_in`.
  virtual bool keeps(std::string_view /*channel*/) const { return false; }
};

/// The present of a game, and what has happened in the tick that is open.
struct FeedState {
  /// What has been written of a body in this tick. Any but `none` lists it in `touched`.
  enum class Touch : std::uint8_t { none, place_or_look, anything };

  /// All that an update needs is in its first line of cache.
  struct alignas(64) Body {
    ActorId id;  ///< A generation of zero marks a free slot. Newer actors have higher ones.
    Sample sample;
    WorldId world{};
    Touch touch{};
    bool revised = false;  ///< Its description or tracks changed in this tick.
    bool leaving = false;  ///< It was removed in this tick.
    Hiding hiding{};       ///< What the adapter says of its kind.
    std::shared_ptr<const Actor> actor;
    Tracks tracks;

    bool is_there() const {
      return id.generation != 0 && !leaving && sample.presence == Presence::alive;
    }
  };

  struct Land {
    World world;
    Tracks tracks;
    Terrain terrain;
  };

  struct MarkEvent {
    WorldId world;
    Mark mark;
  };

  struct BlockEvent {
    WorldId world;
    BlockPos at;
    std::string_view became;  ///< Both are views of `block_names`.
    std::string_view was;
  };

  struct SectionEvent {
    WorldId world;
    SectionPos at;
    SectionPtr replaced;        ///< What was loaded there before, if anything.
    std::size_t blocks_before;  ///< How many of the tick's block changes came first.
  };

  static FeedState& of(Feed& feed) { return *feed.state_; }

  /// Null for an actor that is gone. One that is leaving is still found.
  const Body* find(ActorId id) const {
    const bool found = id.slot < bodies.size() && id.generation != 0 && bodies[id.slot].id == id;
    return found ? &bodies[id.slot] : nullptr;
  }

  Body* find(ActorId id) { return std::as_const(*this).find(id) ? &bodies[id.slot] : nullptr; }

  const Body* find(const Uuid& uuid) const {
    const auto slot = slots.find(uuid);
    return slot == slots.end() ? nullptr : &bodies[slot->second];
  }

  bool has(WorldId world) const { return static_cast<std::size_t>(world) < lands.size(); }
  const Land& land(WorldId world) const { return lands[static_cast<std::size_t>(world)]; }
  Land& land(WorldId world) { return lands[static_cast<std::size_t>(world)]; }

  /// Whether a write may go ahead. If not, the next commit says why.
  template <class T>
  bool allow(const Result<T>& result) {
    if (!result && !first_refusal) {
      first_refusal = result.error();
    }
    return result.has_value();
  }

  void touch(Body& body) {
    touched.add_if(std::exchange(body.touch, Touch::anything) == Touch::none, body.id.slot);
  }

  /// The body, listed as touched; or an error if it is gone.
  Result<Body*> touch(ActorId id);
  Result<> set(ActorId id, std::string_view track, const Value<ActorId>& value);
  Result<> set(WorldId world, std::string_view track, const Value<ActorId>& value);

  /// Checks a mark, and writes the tracks that its kind sets.
  Result<> accept(const Mark& mark);

  int tick_rate = 20;
  Adapter adapter;
  std::optional<Tick> last_tick;
  std::vector<Body> bodies;
  std::vector<Land> lands{1};

  SlotList touched;  ///< The slots that were written in this tick.
  std::vector<MarkEvent> marks;
  std::vector<BlockEvent> blocks;
  std::vector<SectionEvent> sections;
  Switchboard channels{*this};
  std::optional<Error> first_refusal;

  std::vector<std::weak_ptr<FeedReader>> readers;
  std::unordered_map<Uuid, std::uint32_t, Hash> slots;
  std::vector<std::uint32_t> free_slots;
  std::uint32_t generations = 0;
  NameTable block_names;
};

}  // namespace afterimage
