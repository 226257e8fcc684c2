#include "tape.hpp"

#include <algorithm>
#include <utility>

#include "limits.hpp"
#include "memory_archive.hpp"

namespace afterimage {
namespace {

/// What a file spends around each segment, actor or scene, at the most.
constexpr std::size_t overhead = 96;
/// They are written in one call, on the game's thread. It is enough for 400 actors and 30 minutes.
constexpr std::int64_t max_held_samples = std::int64_t{1} << 24;

std::size_t size_of(const Actor& actor) {
  return overhead + actor.kind.size() + actor.name.size() + actor.skin.size() +
         actor.skin_signature.size() + actor.item.size() + actor.block.size();
}

}  // namespace

Tape::Tape(const RecorderOptions& options, int tick_rate, BlockPos anchor, World world)
    : contents_{.header = options.header, .tick_rate = tick_rate},
      player_look_steps_{options.player_look_steps},
      other_look_steps_{options.other_look_steps},
      tolerance_{options.position_tolerance, options.angle_tolerance},
      max_bytes_{options.max_bytes},
      arena_{names_, contents_.dropped, options.max_block_changes} {
  cut(anchor, std::move(world));
}

void Tape::attach(Tap& tap) {
  spool_.emplace(tap, contents_, names_, arena_);
}

void Tape::cut(BlockPos anchor, World world) {
  next_scene_ = Scene{.anchor = anchor, .world = std::move(world)};
  arena_.clear_scene();
}

void Tape::restate(const World& world) {
  if (next_scene_) {
    next_scene_->world = world;
  }
}

ActorIndex Tape::cast(const Actor& actor) {
  const auto next = static_cast<ActorIndex>(contents_.actors.size());
  const auto [entry, is_new] = indices_.try_emplace(actor.uuid, next);
  if (is_new) {
    contents_.actors.push_back(actor);
    table_bytes_ += size_of(actor);
  } else if (Actor& known = contents_.actors[static_cast<std::size_t>(entry->second)];
             actor.skin.empty() && !known.skin.empty()) {
    Actor dressed = actor;
    dressed.skin = known.skin;
    dressed.skin_signature = known.skin_signature;
    return cast(dressed);
  } else if (known != actor) {
    table_bytes_ += size_of(actor) - size_of(known);
    known = actor;
  } else {
    return entry->second;
  }
  look_steps_.resize(contents_.actors.size());
  look_steps_[static_cast<std::size_t>(entry->second)] =
      actor.is_player() ? player_look_steps_ : other_look_steps_;
  if (spool_) {
    spool_->describe(entry->second, actor);
  }
  return entry->second;
}

void Tape::place(ActorIndex actor, const Sample& sample) {
  const int look_steps = look_steps_[static_cast<std::size_t>(actor)];
  moment_.bodies[actor] = {to_frame(sample, anchor_, look_steps), look_steps};
}

void Tape::set(std::optional<ActorIndex> owner, std::string_view track,
               const Value<ActorIndex>& value) {
  const TrackKey key{owner, names_.id_of(track)};
  const StoredValue stored = std::visit(
      [this]<class Held>(Held held) -> StoredValue {
        if constexpr (std::same_as<Held, std::string_view>) {
          return names_.id_of(held);
        } else {
          return held;
        }
      },
      value);

  const bool changed = stored == StoredValue{}
                           ? moment_.tracks.erase(key) > 0
                           : std::exchange(moment_.tracks[key], stored) != stored;
  if (changed) {
    moment_.changed_tracks.push_back(key);
  }
}

void Tape::clear_tracks(std::optional<ActorIndex> owner) {
  auto track = moment_.tracks.lower_bound({owner, NameId{}});
  while (track != moment_.tracks.end() && track->first.owner == owner) {
    moment_.changed_tracks.push_back(track->first);
    track = moment_.tracks.erase(track);
  }
}

void Tape::mark(BasicMark<ActorIndex> mark) {
  if (moment_.marks.size() == max_marks_a_tick) {
    ++contents_.dropped.marks;
    return;
  }
  if (mark.place) {
    mark.place = to_point(to_millimetres(*mark.place, anchor_), {});
  }
  names_.id_of(mark.kind);  // Now, so that a tap has the name as soon as the mark.
  moment_.marks.push_back({std::move(mark)});
}

void Tape::record(const RecordLabel<ChannelName>& label, ByteView bytes) {
  const NameId channel = names_.id_of(label.channel.name);
  const bool resets = starts_keyframe(label.role) && restored_.insert(channel).second;
  if (!label.channel.keyed || restored_.contains(channel)) {
    moment_.records.add({channel, resets ? RecordRole::reset : label.role, label.type}, bytes);
  }
}

bool Tape::hold_until(Tick tick) {
  const Scene& scene = contents_.scenes.back();
  const std::int64_t bodies = std::max<std::int64_t>(std::ssize(moment_.bodies), 1);
  if (tick - scene.last - 1 > max_held_samples / bodies) {
    return false;
  }
  while (scene.last + 1 < tick && !full()) {
    write(scene.last + 1);
  }
  return true;
}

void Tape::open_tick(Tick tick) {
  while (!contents_.scenes.empty() && contents_.scenes.back().last + 1 < tick) {
    write(contents_.scenes.back().last + 1);
  }
  if (next_scene_) {
    seal();
    if (spool_) {
      spool_->seal();
    }
    moment_.bodies.clear();
    anchor_ = next_scene_->anchor;
    next_scene_->first = tick;
    table_bytes_ += overhead + next_scene_->world.name.size() + next_scene_->world.dimension.size();
    contents_.scenes.push_back(*std::exchange(next_scene_, std::nullopt));
  }
  contents_.scenes.back().last = tick;
}

void Tape::close_tick() {
  Scene& scene = contents_.scenes.back();
  arena_.close_tick(scene.last, scene);

  std::vector<TrackKey>& changed = moment_.changed_tracks;
  std::ranges::sort(changed);
  changed.erase(std::ranges::unique(changed).begin(), changed.end());
  write(scene.last);
  changed.clear();
  moment_.marks.clear();
  moment_.records.truncate(0);
}

void Tape::write(Tick tick) {
  contents_.scenes.back().last = tick;
  draft_.add(tick, moment_);
  if (draft_.full()) {
    seal();
  }
  if (spool_) {
    spool_->add(tick, moment_);
  }
}

void Tape::seal() {
  if (!draft_.empty()) {
    Segment segment = draft_.take();
    thin(segment, tolerance_);
    contents_.census.add(segment, names_);
    contents_.segments.push_back(segment.range);
    segments_.push_back(encode(segment, names_));
    segment_bytes_ += overhead + segments_.back().size();
  }
}

std::optional<TickRange> Tape::range() const {
  if (contents_.scenes.empty()) {
    return std::nullopt;
  }
  const Tick first = contents_.scenes.front().first;
  return TickRange{first, contents_.scenes.back().last - first + 1};
}

bool Tape::full(std::size_t record_bytes_to_come) const {
  const std::size_t tables = table_bytes_ + names_.bytes() + 8 * names_.all().size() +
                             32 * arena_.ground_count() + contents_.census.most_bytes();
  const std::size_t bytes =
      tables + segment_bytes_ + draft_.most_bytes() + arena_.most_bytes() + record_bytes_to_come;
  return tables >= max_table_size / 2 || bytes >= max_bytes_ - max_bytes_ / 8 ||
         (spool_ && spool_->full());
}

Replay Tape::finish() && {
  seal();
  if (spool_) {
    spool_->flush();
  }
  for (Scene& scene : contents_.scenes) {
    std::ranges::sort(scene.ground, {}, &Scene::Ground::at);
  }
  contents_.names.assign(names_.all().begin(), names_.all().end());
  contents_.section_count = arena_.sections().size();
  auto archive =
      std::make_unique<MemoryArchive>(std::move(segments_), arena_.log(), arena_.sections());
  return Reel::make(std::move(contents_), std::move(archive));
}

}  // namespace afterimage
