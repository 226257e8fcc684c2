#include "scribe.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace afterimage {
namespace {

constexpr std::size_t largest_usual_commit = std::size_t{512} << 10;

/// These change all the time, and are noted only once a second.
bool is_gauge(const Tracks::Track& track) {
  return track.name == tracks::ping || track.name == tracks::tps || track.name == tracks::mspt;
}

bool is_news(const Tracks::Track& track) {
  return track.changed && !is_gauge(track);
}

bool always(const Tracks::Track& /*track*/) {
  return true;
}

std::size_t memory_of(const Actor& actor) {
  return sizeof actor + actor.kind.size() + actor.name.size() + actor.skin.size() +
         actor.skin_signature.size() + actor.item.size() + actor.block.size();
}

void write_id(ByteWriter& out, ActorId id) {
  out.varint(id.slot);
  out.varint(id.generation);
}

template <class Place>
void write_place(ByteWriter& out, Place at) {
  for (const std::int64_t coordinate : {at.x, at.y, at.z}) {
    out.zigzag(coordinate);
  }
}

}  // namespace

void Scribe::configure(const BlackBoxOptions& settings, std::set<Uuid> hidden) {
  max_entities_ = settings.max_entities;
  radius_ = settings.radius;
  hidden_ = std::move(hidden);
  for (Slot& slot : slots_) {
    slot.hidden = slot.actor && hidden_.contains(slot.actor->uuid);
  }
  stale_ = true;
}

void Scribe::write(Tick tick, bool whole) {
  log_->commits.push({tick, log_->bytes.items().end(), log_->actors.items().end(),
                      log_->retired.items().end(), described_});
  slots_.resize(feed_->bodies.size());
  out_.clear();
  last_moved_ = 0;

  const bool beat = !last_beat_ || tick - *last_beat_ >= feed_->tick_rate;
  if (beat && (left_out_ > 0 || entities_ > max_entities_)) {
    share_out_seats();
  }

  const std::size_t turn = commits_++ % restating_cycle;
  const auto has_turn = [=](std::size_t index) { return whole || index % restating_cycle == turn; };
  if (std::exchange(stale_, false) || whole) {
    for (std::uint32_t index = 0; index < slots_.size(); ++index) {
      write_body(index, has_turn(index));
    }
  } else {
    write_touched(turn);
    for (std::size_t index = turn; index < slots_.size(); index += restating_cycle) {
      if (feed_->bodies[index].touch == FeedState::Touch::none) {
        write_body(static_cast<std::uint32_t>(index), true);
      }
    }
  }
  for (std::size_t world = 0; world < feed_->lands.size(); ++world) {
    write_tracks(Record::world_track, world, feed_->lands[world].tracks,
                 has_turn(world) ? always : is_news);
  }
  if (beat) {
    last_beat_ = tick;
    write_gauges();
  }

  for (const FeedState::MarkEvent& event : feed_->marks) {
    write_mark(event);
  }
  write_silent_quits();
  write_ground();
  write_channels();
  log_->bytes.append(out_.view());
  if (out_.capacity() > largest_usual_commit) {
    out_ = {};
  }
}

void Scribe::describe(Slot& slot, const Body& body) {
  const Actor& actor = *body.actor;
  slot.actor = body.actor;
  slot.hidden = hidden_.contains(actor.uuid);
  described_ += memory_of(actor);

  using enum Slot::Seat;
  if (body.hiding == Hiding::always || actor.is_player()) {
    seat(slot, body.hiding == Hiding::always ? none : player);
  } else if (slot.seat != entity) {
    seat(slot, entities_ < max_entities_ ? entity : left_out);
  }
}

void Scribe::seat(Slot& slot, Slot::Seat seat) {
  for (const auto& [counted, count] :
       {std::pair{Slot::Seat::entity, &entities_}, std::pair{Slot::Seat::left_out, &left_out_}}) {
    *count += seat == counted ? 1 : 0;
    *count -= slot.seat == counted ? 1 : 0;
  }
  slot.seat = seat;
}

/// In a crowded feed only entities near a player have seats, which leaves room for the next arrow.
void Scribe::share_out_seats() {
  const auto cell_of = [side = radius_ + 16](const Body& body) {
    const BlockPos at = BlockPos::containing(body.sample.position);
    return std::array{static_cast<std::int64_t>(body.world), (at.x + max_coordinate) / side,
                      (at.z + max_coordinate) / side};
  };
  near_players_.clear();
  for (const Body& body : feed_->bodies) {
    for (int n = 0; body.actor && body.actor->is_player() && n < 9; ++n) {
      const auto [world, x, z] = cell_of(body);
      near_players_.push_back({world, x + n % 3 - 1, z + n / 3 - 1});
    }
  }
  std::ranges::sort(near_players_);

  const bool crowded = entities_ + left_out_ > max_entities_;
  const auto deserves_seat = [&](std::size_t index) {
    return !crowded || std::ranges::binary_search(near_players_, cell_of(feed_->bodies[index]));
  };
  using enum Slot::Seat;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    if (slots_[index].seat == entity && !deserves_seat(index)) {
      seat(slots_[index], left_out);
    }
  }
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (slot.seat == entity && entities_ > max_entities_) {
      seat(slot, left_out);
    } else if (slot.seat == left_out && entities_ < max_entities_ && deserves_seat(index)) {
      seat(slot, entity);
    }
  }
  stale_ = true;
}

Standing Scribe::standing_of(const Slot& slot, const Body& body) {
  if (slot.seat == Slot::Seat::none || slot.seat == Slot::Seat::left_out ||
      hides(body.hiding, body.sample.flags)) {
    return Standing::absent;
  }
  if (slot.hidden) {
    return body.sample.presence == Presence::alive ? Standing::hidden_but_alive : Standing::hidden;
  }
  if (body.sample.presence == Presence::spectating) {
    return Standing::spectating;
  }
  return body.sample.presence == Presence::alive ? Standing::alive : Standing::dead;
}

/// `write_body` for each, with a short cut for those who are walking along.
void Scribe::write_touched(std::size_t turn) {
  for (const std::uint32_t index : feed_->touched) {
    const Body& body = feed_->bodies[index];
    Slot& slot = slots_[index];
    const bool restate = index % restating_cycle == turn;
    if (restate || body.touch != FeedState::Touch::place_or_look ||
        slot.standing != Standing::alive || !nudge(index, slot, body.sample)) [[unlikely]] {
      write_body(index, restate);
    }
  }
  write_nudges(Record::strolls, strolls_);
  write_nudges(Record::dashes, dashes_);
}

[[gnu::always_inline]] inline bool Scribe::nudge(std::uint32_t index, Slot& slot,
                                                 const Sample& sample) {
  if (slot.seat == Slot::Seat::player) {
    if (Dash dash; slot.motion.nudge_to(to_frame(sample, {}, player_look_steps), index, dash)) {
      dashes_.push_back(dash);
      return true;
    }
  } else if (Stroll stroll; slot.motion.nudge_to(to_frame(sample, {}, other_look_steps),
                                                 index - last_moved_, stroll)) {
    strolls_.push_back(stroll);
    last_moved_ = index;
    return true;
  }
  return false;
}

template <class Nudge>
void Scribe::write_nudges(Record record, std::vector<Nudge>& nudges) {
  if (!nudges.empty()) {
    start(record, nudges.size());
    out_.raw(
        {reinterpret_cast<const std::uint8_t*>(nudges.data()), std::span{nudges}.size_bytes()});
    nudges.clear();
  }
}

void Scribe::write_body(std::uint32_t index, bool restate) {
  const Body& body = feed_->bodies[index];
  Slot& slot = slots_[index];
  if (slot.actor != body.actor) {
    describe(slot, body);
    restate = true;
  }

  const Standing standing = standing_of(slot, body);
  const Standing before = std::exchange(slot.standing, standing);
  if (standing != Standing::absent) {
    if (restate || standing != before || body.world != slot.world) {
      write_whole(index, slot, body);
    } else if (has_motion(standing)) {
      write_motion(index, slot, to_frame(body.sample, {}, slot.look_steps()));
      if (body.revised) {
        write_tracks(Record::track, index, body.tracks, is_news);
      }
    }
  }

  if (standing == Standing::absent ? before != Standing::absent : body.leaving) {
    start(Record::gone, index);
  }
  if (body.leaving) {
    if (slot.seat == Slot::Seat::player) {
      leavers_.push_back(&body);
    }
    seat(slot, Slot::Seat::none);
    slot = {};
  }
}

void Scribe::write_motion(std::uint32_t index, Slot& slot, const Frame& frame) {
  if (frame != slot.motion.frame()) {
    write_nudges(Record::strolls, strolls_);
    const std::int64_t step = std::int64_t{index} - std::exchange(last_moved_, index);
    out_.varint(static_cast<std::uint64_t>(Record::motion) + to_zigzag(step));
    slot.motion.write(frame, out_);
  }
}

void Scribe::write_whole(std::uint32_t index, Slot& slot, const Body& body) {
  const bool moves = has_motion(slot.standing);
  slot.world = body.world;
  slot.motion = {};
  log_->actors.push(body.actor);

  start(Record::body, index);
  out_.varint(body.id.generation);
  out_.varint(static_cast<std::uint64_t>(body.world));
  out_.varint(static_cast<std::uint64_t>(slot.standing));
  slot.motion.write(moves ? to_frame(body.sample, {}, slot.look_steps()) : Frame{}, out_);
  slot.motion.halt();
  if (moves) {
    write_tracks(Record::track, index, body.tracks, always);
  }
}

template <class Wanted>
void Scribe::write_tracks(Record record, std::size_t owner, const Tracks& tracks, Wanted wanted) {
  for (const Tracks::Track& track : tracks) {
    if (!wanted(track)) {
      continue;
    }
    start(record, owner);
    out_.text(track.name);
    out_.varint(track.held.index());
    if (const auto* number = std::get_if<double>(&track.held)) {
      out_.fixed(*number);
    } else if (const auto* text = std::get_if<std::string>(&track.held)) {
      out_.text(*text);
    } else if (const auto* id = std::get_if<ActorId>(&track.held)) {
      write_id(out_, *id);
    }
  }
}

void Scribe::write_gauges() {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    if (is_placed(slots_[index].standing)) {
      write_tracks(Record::track, index, feed_->bodies[index].tracks, is_gauge);
    }
  }
  for (std::size_t world = 0; world < feed_->lands.size(); ++world) {
    write_tracks(Record::world_track, world, feed_->lands[world].tracks, is_gauge);
  }
}

void Scribe::write_mark(const FeedState::MarkEvent& event) {
  const Mark& mark = event.mark;
  if (mark.kind == marks::ping || mark.kind == marks::server) {
    return;  // They have set their gauges.
  }
  start(Record::mark, static_cast<std::size_t>(event.world));
  out_.text(mark.kind);
  out_.varint((mark.actor ? 1U : 0U) | (mark.target ? 2U : 0U) | (mark.place ? 4U : 0U));
  for (const std::optional<ActorId>& id : {mark.actor, mark.target}) {
    if (id) {
      write_id(out_, *id);
    }
  }
  if (mark.place) {
    const auto [x, y, z] = to_millimetres(*mark.place, {});
    write_place(out_, BlockPos{x, y, z});
  }
  out_.varint(mark.numbers.size());
  for (const double number : mark.numbers) {
    out_.fixed(number);
  }
  out_.text(mark.text);
}

void Scribe::write_silent_quits() {
  for (const Body* leaver : leavers_) {
    const auto says_why = [leaver](const FeedState::MarkEvent& event) {
      return event.mark.kind == marks::quit && event.mark.actor == leaver->id;
    };
    if (std::ranges::none_of(feed_->marks, says_why)) {
      write_mark({leaver->world, {.kind = marks::quit, .actor = leaver->id}});
    }
  }
  leavers_.clear();
}

void Scribe::write_ground() {
  std::size_t written = 0;
  const auto write_blocks_before = [&](std::size_t end) {
    for (; written < end; ++written) {
      const auto& [world, at, became, was] = feed_->blocks[written];
      start(Record::block, static_cast<std::size_t>(world));
      write_place(out_, at);
      out_.text(became);
      out_.text(was);
    }
  };

  for (const auto& [world, at, replaced, blocks_before] : feed_->sections) {
    write_blocks_before(blocks_before);
    start(Record::section, static_cast<std::size_t>(world));
    write_place(out_, at);
    out_.varint(replaced ? 1 : 0);
    if (replaced) {
      retired_ += replaced->memory();
      log_->retired.push({replaced, replaced->memory()});
    }
  }
  write_blocks_before(feed_->blocks.size());
}

void Scribe::write_channels() {
  const RecordList<ChannelName>& records = feed_->channels.records();
  for (const auto& record : records) {
    start(Record::channel, static_cast<std::size_t>(record.role));
    out_.text(record.channel.name);
    out_.varint(record.channel.keyed ? 1 : 0);
    out_.varint(record.type);
    out_.sized(records.bytes(record));
  }
}

void Scribe::start(Record record, std::size_t subject) {
  out_.varint(static_cast<std::uint64_t>(record));
  out_.varint(subject);
}

}  // namespace afterimage
