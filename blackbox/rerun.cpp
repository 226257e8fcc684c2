#include "rerun.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace afterimage {
namespace {

ActorId read_id(ByteReader& in) {
  return {static_cast<std::uint32_t>(in.varint()), static_cast<std::uint32_t>(in.varint())};
}

template <class Place>
Place read_place(ByteReader& in) {
  return {in.zigzag(), in.zigzag(), in.zigzag()};
}

Value<ActorId> read_value(ByteReader& in) {
  switch (in.varint()) {
    case 1:
      return in.fixed<double>();
    case 2:
      return in.text();
    case 3:
      return read_id(in);
    default:
      return {};
  }
}

void read_track(std::vector<Rerun::Track>& tracks, ByteReader& in) {
  Rerun::Track track{std::string{in.text()}, read_value(in)};
  const auto known = std::ranges::find(tracks, track.name, &Rerun::Track::name);
  (known == tracks.end() ? tracks.emplace_back() : *known) = std::move(track);
}

template <class Nudge>
void read_nudges(ByteReader& in, auto take) {
  for (std::size_t n = in.varint(); n > 0; --n) {
    Nudge nudge;
    std::memcpy(&nudge, in.raw(sizeof nudge).data(), sizeof nudge);
    take(nudge);
  }
}

BlockPos block_of(const Millimetres& position) {
  const auto blocks = [](std::int64_t millimetres) {
    return (millimetres < 0 ? millimetres - 999 : millimetres) / 1000;
  };
  return {blocks(position[0]), blocks(position[1]), blocks(position[2])};
}

}  // namespace

BlockPos Rerun::Body::block() const {
  return block_of(motion.frame().position);
}

BlockPos Rerun::Body::block_before() const {
  return block_of(position_before);
}

Rerun::Rerun(const History& history)
    : log_{history.log.commits, history.log.bytes, history.log.actors, history.log.retired},
      bytes_start_{log_.bytes.first()},
      next_commit_{log_.commits.first()},
      world_tracks_(history.lands.size()) {
  log_.bytes.copy(bytes_start_, log_.bytes.end(), bytes_);
}

Rerun::Rerun(const LogRows<Lent>& log, std::size_t first) : log_{log}, next_commit_{first} {}

void Rerun::restart() {
  open_tick();
  next_commit_ = log_.commits.first();
  bodies_.clear();
  std::ranges::fill(world_tracks_, std::vector<Track>{});
}

void Rerun::advance_to(Tick tick) {
  tick_ = tick;
  const auto& commits = log_.commits;
  while (next_commit_ < commits.end() && commits[next_commit_].tick < tick) {
    open_tick();
    read_commit();
  }
  open_tick();
  if (next_commit_ < commits.end() && commits[next_commit_].tick == tick) {
    read_commit();
  }
}

const Rerun::Body* Rerun::find(std::optional<ActorId> id) const {
  const Body* body = id && id->slot < bodies_.size() ? &bodies_[id->slot] : nullptr;
  return body && body->actor && body->generation == id->generation ? body : nullptr;
}

std::span<const Rerun::Track> Rerun::tracks(WorldId world) const {
  return world_tracks_[static_cast<std::size_t>(world)];
}

void Rerun::open_tick() {
  for (const std::size_t index : unsettled_) {
    Body& body = bodies_[index];
    body.standing_before = body.standing;
    body.world_before = body.world;
    body.position_before = body.motion.frame().position;
    body.revised = false;
    if (body.leaving) {
      body = {};
    }
  }
  unsettled_.clear();
  marks_.clear();
  ground_.clear();
  channel_records_.clear();
}

void Rerun::read_commit() {
  cursor_ = log_.commits[next_commit_++];
  const std::size_t end =
      next_commit_ < log_.commits.end() ? log_.commits[next_commit_].bytes : log_.bytes.end();
  if (end > bytes_start_ + bytes_.size()) {
    bytes_start_ = cursor_.bytes;
    log_.bytes.copy(bytes_start_, end, bytes_);
  }
  ByteReader in{ByteView{bytes_}.subspan(cursor_.bytes - bytes_start_, end - cursor_.bytes)};

  constexpr auto motion = static_cast<std::uint64_t>(Record::motion);
  std::size_t moved = 0;
  Motion unknown;  // Until a body is restated its motion is nonsense, and nobody looks at it.
  const auto motion_of = [&](std::size_t index) -> Motion& {
    unsettled_.push_back(index);
    Body& body = slot(index);
    if (body.actor == nullptr) {
      return unknown = {};
    }
    return body.motion;
  };
  while (!in.rest().empty()) {
    if (const std::uint64_t head = in.varint(); head >= motion) {
      motion_of(moved += static_cast<std::size_t>(from_zigzag(head - motion))).read(in);
    } else if (static_cast<Record>(head) == Record::strolls) {
      read_nudges<Stroll>(in, [&](Stroll it) { motion_of(moved += it.who()).follow(it.misses()); });
    } else if (static_cast<Record>(head) == Record::dashes) {
      read_nudges<Dash>(in, [&](Dash it) { motion_of(it.who()).follow(it.misses()); });
    } else {
      read_record(static_cast<Record>(head), in);
    }
  }
}

void Rerun::read_record(Record record, ByteReader& in) {
  const std::size_t subject = in.varint();
  const auto world = static_cast<WorldId>(subject);
  const auto body = [&]() -> Body& {
    unsettled_.push_back(subject);
    slot(subject).revised = true;
    return slot(subject);
  };
  switch (record) {
    case Record::body:
      read_body(body(), in);
      return;
    case Record::gone:
      body().leaving = true;
      return;
    case Record::track:
      read_track(body().tracks, in);
      return;
    case Record::world_track:
      world_tracks_.resize(std::max(world_tracks_.size(), subject + 1));
      read_track(world_tracks_[subject], in);
      return;
    case Record::mark:
      read_mark(world, in);
      return;
    case Record::block:
      ground_.emplace_back(
          FeedState::BlockEvent{world, read_place<BlockPos>(in), in.text(), in.text()});
      return;
    case Record::channel:
      channel_records_.push_back({{.channel = {in.text(), in.varint() != 0},
                                   .role = static_cast<RecordRole>(subject),
                                   .type = static_cast<std::uint32_t>(in.varint())},
                                  in.sized()});
      return;
    default:
      read_section(world, in);
      return;
  }
}

void Rerun::read_body(Body& body, ByteReader& in) {
  body.actor = log_.actors[cursor_.actors++].get();
  body.generation = static_cast<std::uint32_t>(in.varint());
  body.world = static_cast<WorldId>(in.varint());
  body.standing = static_cast<Standing>(in.varint());
  body.motion = {};
  body.motion.read(in);
  body.motion.halt();
  body.tracks.clear();
}

void Rerun::read_mark(WorldId world, ByteReader& in) {
  Mark mark{.kind = std::string{in.text()}};
  const std::uint64_t fields = in.varint();
  if ((fields & 1) != 0) {
    mark.actor = read_id(in);
  }
  if ((fields & 2) != 0) {
    mark.target = read_id(in);
  }
  if ((fields & 4) != 0) {
    mark.place = to_point(read_place<Millimetres>(in), {});
  }
  mark.numbers.resize(in.varint());
  for (double& number : mark.numbers) {
    number = in.fixed<double>();
  }
  mark.text = in.text();
  marks_.push_back({world, std::move(mark)});
}

void Rerun::read_section(WorldId world, ByteReader& in) {
  SectionChange change{world, read_place<SectionPos>(in)};
  if (in.varint() != 0) {
    const std::size_t position = cursor_.retired++;
    change.forgotten = position < log_.retired.first();
    change.replaced = change.forgotten ? nullptr : log_.retired[position].section;
  }
  ground_.emplace_back(std::move(change));
}

Rerun::Body& Rerun::slot(std::size_t index) {
  bodies_.resize(std::max(bodies_.size(), index + 1));
  return bodies_[index];
}

}  // namespace afterimage
