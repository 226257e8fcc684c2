#include <algorithm>
#include <bit>
#include <utility>

#include <afterimage/feed.hpp>

#include "feed_state.hpp"
#include "limits.hpp"
#include "made_up_uuid.hpp"

namespace afterimage {
namespace {

using Body = FeedState::Body;
using Touch = FeedState::Touch;

Result<> check(const FeedState& feed, WorldId world) {
  return feed.has(world) ? Result<>{} : fail(Errc::invalid, "a world is not one of this feed's");
}

/// Null if the actor is gone.
Body* writable(FeedState& feed, ActorId id) {
  const Result<Body*> body = feed.touch(id);
  return feed.allow(body) ? *body : nullptr;
}

/// A game may update everybody at every tick, so what seldom happens is kept out of that path.
[[gnu::noinline]] void update_anything(FeedState& feed, ActorId id, const Sample& sample) {
  if (Body* body = writable(feed, id); body != nullptr && feed.allow(check(sample))) {
    body->sample = sample;
  }
}

/// Zero if two numbers have the same bits, which takes fewer branches than `==`.
template <class T>
auto unlike(T a, T b) {
  return std::bit_cast<BitsOf<T>>(a) ^ std::bit_cast<BitsOf<T>>(b);
}

inline bool same_place_and_look(const Sample& a, const Sample& b) {
  return (unlike(a.position.x, b.position.x) | unlike(a.position.y, b.position.y) |
          unlike(a.position.z, b.position.z) | unlike(a.yaw, b.yaw) | unlike(a.pitch, b.pitch) |
          unlike(a.head_yaw.value_or(a.yaw), b.head_yaw.value_or(b.yaw))) == 0;
}

inline bool same_condition(const Sample& a, const Sample& b) {
  return a.pose == b.pose && a.flags == b.flags && a.presence == b.presence &&
         unlike(a.health, b.health) == 0;
}

/// If so, its place and look are valid. If not, they still may be.
inline bool is_modest(const Sample& sample) {
  const auto [x, y, z] = sample.position;
  const float angles =
      std::abs(sample.yaw) + std::abs(sample.pitch) + std::abs(sample.head_yaw.value_or(0));
  return std::abs(x) + std::abs(y) + std::abs(z) + static_cast<double>(angles) <= max_coordinate;
}

void describe_body(const FeedState& feed, Body& body, Actor actor) {
  body.hiding = hiding_of(feed.adapter, actor.kind);
  body.actor = std::make_shared<const Actor>(std::move(actor));
  body.revised = true;
}

const Adapter::Parameter* listed(const std::vector<Adapter::Parameter>& list,
                                 std::string_view name) {
  const auto found = std::ranges::find(list, name, &Adapter::Parameter::name);
  return found == list.end() ? nullptr : &*found;
}

ActorId take_slot(FeedState& feed, Uuid& uuid) {
  if (feed.free_slots.empty()) {
    feed.free_slots.push_back(static_cast<std::uint32_t>(feed.bodies.size()));
    feed.bodies.emplace_back();
    feed.touched.make_room(feed.bodies.size());
  }
  feed.generations = std::max(feed.generations + 1, 1U);
  const ActorId id{feed.free_slots.back(), feed.generations};
  feed.free_slots.pop_back();

  if (uuid == Uuid{}) {
    uuid = made_up_uuid(UuidMaker::feed, id.generation);
  }
  feed.slots[uuid] = id.slot;
  feed.bodies[id.slot].id = id;
  return id;
}

void open_next_tick(FeedState& feed) {
  for (const std::uint32_t slot : feed.touched) {
    Body& body = feed.bodies[slot];
    if (body.revised) {
      body.tracks.open_next_tick();
    }
    body.touch = Touch::none;
    body.revised = false;
    if (body.leaving) {
      feed.slots.erase(body.actor->uuid);
      feed.free_slots.push_back(slot);
      body = {};
    }
  }
  for (FeedState::Land& land : feed.lands) {
    land.tracks.open_next_tick();
  }
  feed.touched.clear();
  feed.marks.clear();
  feed.blocks.clear();
  feed.sections.clear();
  std::erase_if(feed.readers, [](const auto& reader) { return reader.expired(); });
  feed.channels.open_next_tick();
}

/// By index, since a reader's callback may start another recorder.
template <class Call>
void each_reader(const FeedState& feed, Call call) {
  for (std::size_t i = 0, count = feed.readers.size(); i < std::min(count, feed.readers.size());
       ++i) {
    if (const std::shared_ptr<FeedReader> reader = feed.readers[i].lock()) {
      call(*reader);
    }
  }
}

}  // namespace

Feed::Feed(int tick_rate, Adapter adapter) : state_{std::make_unique<FeedState>()} {
  state_->tick_rate = std::clamp(tick_rate, 1, max_tick_rate);
  state_->adapter = std::move(adapter);
}

Feed::Feed(Feed&& other) noexcept = default;

Feed& Feed::operator=(Feed&& other) noexcept {
  Feed old{std::move(other)};
  std::swap(state_, old.state_);
  return *this;
}

Feed::~Feed() {
  if (state_) {
    each_reader(*state_, [](FeedReader& reader) { reader.feed_destroyed(); });
  }
}

WorldId Feed::add_world(const World& world) {
  const WorldId id = this->world(world.name);
  state_->land(id).world = world;
  return id;
}

WorldId Feed::world(std::string_view name) {
  auto& lands = state_->lands;
  auto land = std::ranges::find_if(lands, [name](const auto& l) { return l.world.name == name; });
  if (land == lands.end()) {
    land = lands.emplace(land);
    land->world.name = name;
  }
  return static_cast<WorldId>(land - lands.begin());
}

ActorId Feed::add(Actor actor, const Sample& sample, WorldId world) {
  if (!state_->allow(check(actor)) || !state_->allow(check(sample)) ||
      !state_->allow(check(*state_, world))) {
    return {};
  }
  const Body* known = state_->find(actor.uuid);
  const ActorId id = known ? known->id : take_slot(*state_, actor.uuid);
  Body& body = **state_->touch(id);
  body.sample = sample;
  body.world = world;
  body.leaving = false;
  describe_body(*state_, body, std::move(actor));
  return id;
}

std::optional<ActorId> Feed::find(const Uuid& uuid) const {
  const Body* body = state_->find(uuid);
  return body ? std::optional{body->id} : std::nullopt;
}

void Feed::describe(ActorId id, Actor actor) {
  if (Body* body = writable(*state_, id); body != nullptr && state_->allow(check(actor))) {
    actor.uuid = body->actor->uuid;
    describe_body(*state_, *body, std::move(actor));
  }
}

void Feed::update(ActorId id, const Sample& sample) {
  FeedState& feed = *state_;
  Body* body = feed.find(id);
  if (body == nullptr || body->touch != Touch::none || !same_condition(body->sample, sample) ||
      !is_modest(sample)) [[unlikely]] {
    update_anything(feed, id, sample);
    return;
  }
  // A branch on this would often be guessed wrong, and cost more than the writes that it saved.
  const bool moved = !same_place_and_look(body->sample, sample);
  body->sample = sample;
  body->touch = moved ? Touch::place_or_look : Touch::none;
  feed.touched.add_if(moved, id.slot);
}

void Feed::transfer(ActorId id, WorldId world) {
  if (Body* body = writable(*state_, id); body != nullptr && state_->allow(check(*state_, world))) {
    body->world = world;
  }
}

void Feed::remove(ActorId id) {
  if (Body* body = writable(*state_, id)) {
    body->leaving = true;
  }
}

void Feed::set(ActorId id, std::string_view track, Value<ActorId> value) {
  state_->allow(state_->set(id, track, value));
}

void Feed::set(WorldId world, std::string_view track, Value<ActorId> value) {
  if (state_->allow(check(*state_, world))) {
    state_->allow(state_->set(world, track, value));
  }
}

void Feed::offer(Holder<ActorId> holder, std::string_view parameter, double value, WorldId world) {
  const Adapter& adapter = state_->adapter;
  const auto set_in_world = [&](std::string_view track, const Adapter::Parameter& rule) {
    if (!state_->has(world) || !state_->land(world).tracks.is_near(track, value, rule.tolerance)) {
      set(world, track, value);
    }
  };

  if (const auto* id = std::get_if<ActorId>(&holder)) {
    const Adapter::Parameter* rule = listed(adapter.actor, parameter);
    const Body* body = state_->find(*id);
    if (rule && (!body || !body->tracks.is_near(parameter, value, rule->tolerance))) {
      set(*id, parameter, value);
    }
  } else if (const auto* team = std::get_if<Team>(&holder)) {
    if (const Adapter::Parameter* rule = listed(adapter.team, parameter)) {
      set_in_world(track_of(*team, parameter), *rule);
    }
  } else {
    if (const Adapter::Parameter* rule = listed(adapter.match, parameter)) {
      set_in_world(parameter, *rule);
    }
    if (adapter.clock && adapter.clock->name == parameter) {
      set_in_world(tracks::clock, *adapter.clock);
    }
  }
}

void Feed::mark(Mark mark, WorldId world) {
  if (state_->allow(check(*state_, world)) && state_->allow(state_->accept(mark)) &&
      !is_private(mark)) {
    state_->marks.push_back({world, std::move(mark)});
  }
}

void Feed::block(BlockPos at, std::string_view became, std::string_view was, WorldId world) {
  if (state_->allow(check(*state_, world)) && state_->allow(check_block(at, became, was))) {
    NameTable& names = state_->block_names;
    state_->blocks.push_back({world, at, names.keep(became), names.keep(was)});
    state_->land(world).terrain.set(at, became);
  }
}

void Feed::load(SectionPos at, SectionPtr section, WorldId world) {
  if (!state_->allow(check(*state_, world)) || !state_->allow(check(at, section.get()))) {
    return;
  }
  Terrain& terrain = state_->land(world).terrain;
  state_->sections.push_back({world, at, terrain.section(at), state_->blocks.size()});
  terrain.load(at, std::move(section));
}

void Feed::unload(SectionPos at, WorldId world) {
  if (state_->allow(check(*state_, world))) {
    Terrain& terrain = state_->land(world).terrain;
    state_->sections.push_back({world, at, terrain.section(at), state_->blocks.size()});
    terrain.unload(at);
  }
}

std::optional<std::string_view> Feed::block_at(BlockPos at, WorldId world) const {
  return state_->has(world) ? state_->land(world).terrain.block_at(at) : std::nullopt;
}

Result<> Feed::commit(Tick tick) {
  if (!in_range(tick)) {
    return fail(Errc::limit, "tick " + std::to_string(tick.count) + " is beyond 2^53");
  }
  if (state_->last_tick && tick <= *state_->last_tick) {
    return fail(Errc::invalid, "tick " + std::to_string(tick.count) + " does not come after tick " +
                                   std::to_string(state_->last_tick->count));
  }
  state_->channels.take_keyframes(tick);
  each_reader(*state_, [tick](FeedReader& reader) { reader.read_tick(tick); });
  state_->last_tick = tick;
  open_next_tick(*state_);

  std::optional<Error> refusal = std::exchange(state_->first_refusal, std::nullopt);
  each_reader(*state_, [](FeedReader& reader) { reader.after_tick(); });
  return refusal ? fail(std::move(*refusal)) : Result<>{};
}

Recorder Feed::record(Anchor anchor, RecorderOptions options) {
  return {*this, anchor, std::move(options)};
}

}  // namespace afterimage
