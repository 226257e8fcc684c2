#include "take.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "limits.hpp"

namespace afterimage {

Result<> check(const FeedState& feed, Anchor anchor) {
  if (!feed.has(anchor.world) || !in_range(anchor.at)) {
    return fail(Errc::invalid, "the anchor is too far out, or its world is not one of the feed's");
  }
  return {};
}

Take::Take(FeedState& feed, Anchor anchor, const RecorderOptions& options)
    : feed_{&feed},
      anchor_{anchor},
      max_ticks_{options.max_duration.count() * feed.tick_rate},
      tape_{options, feed.tick_rate, anchor.at, feed.land(anchor.world).world},
      cast_{feed, tape_, options.max_actors},
      keep_ground_{options.keep_ground} {
  look_around();
}

Result<> Take::follow(ActorId actor) {
  const FeedState::Body* body = feed_->find(actor);
  if (body == nullptr) {
    return fail(Errc::invalid, "that actor is not in the feed");
  }
  if (!cast_.follow(*body)) {
    return fail(Errc::limit, "the recording has no room for another actor");
  }
  return {};
}

Result<> Take::follow(const Channel& channel) {
  return feed_->channels.tune_in(channel).map(
      [this](std::string&& name) { channels_.insert(std::move(name)); });
}

Result<> Take::watch(double radius) {
  if (std::isnan(radius) || radius < 0) {
    return fail(Errc::invalid, "a radius must be a number, and not negative");
  }
  radius_ = radius;
  surroundings_.reset();
  ground_is_stale_ = true;
  return {};
}

// The feed's block changes are read before each of the recorder's own, to keep them in order.

Result<> Take::block(BlockPos at, std::string_view became, std::string_view was) {
  return check_block(at, became, was).map([&] {
    read_blocks();
    tape_.arena().change(at, became, was);
  });
}

void Take::reset() {
  read_blocks();
  tape_.arena().reset();
}

Result<> Take::mark(Mark mark) {
  return feed_->accept(mark).map([&] { own_marks_.push_back(std::move(mark)); });
}

Result<> Take::cut_to(Anchor anchor) {
  return check(*feed_, anchor).map([&] {
    anchor_ = anchor;
    ground_is_stale_ = true;
    blocks_read_ = 0;
    look_around();
    tape_.cut(anchor.at, feed_->land(anchor.world).world);
  });
}

// The box is measured from the middle of the anchor's block, so that it is the same on every side.

bool Take::in_watch(WorldId world, Vec3 point) const {
  const Vec3 offset = point - anchor_.at.corner() - Vec3{0.5, 0.5, 0.5};
  return radius_ && world == anchor_.world &&
         std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}) <= *radius_ + 0.5;
}

bool Take::in_watch(WorldId world, BlockPos block) const {
  return in_watch(world, block.corner() + Vec3{0.5, 0.5, 0.5});
}

bool Take::in_watch(WorldId world, SectionPos section) const {
  const BlockPos low = section.block();
  const BlockPos nearest{std::clamp(anchor_.at.x, low.x, low.x + 15),
                         std::clamp(anchor_.at.y, low.y, low.y + 15),
                         std::clamp(anchor_.at.z, low.z, low.z + 15)};
  return in_watch(world, nearest);
}

bool Take::keeps(const FeedState::MarkEvent& event) const {
  const Mark& mark = event.mark;
  if (mark.actor || mark.target) {
    return cast_.index_of(mark.actor) || cast_.index_of(mark.target);
  }
  return !mark.place || in_watch(event.world, *mark.place);
}

std::size_t Take::record_bytes() const {
  std::size_t bytes = 0;
  for (const auto& record : feed_->channels.records()) {
    bytes += follows(record.channel.name) ? sizeof record + record.size : 0;
  }
  return bytes;
}

bool Take::is_around(WorldId world, SectionPos section) const {
  return surroundings_ && world == anchor_.world && surroundings_->covers(section) &&
         feed_->land(world).terrain.has(section);
}

void Take::look_around() {
  if (keep_ground_ && !radius_) {
    surroundings_.emplace(feed_->land(anchor_.world).terrain, anchor_.at);
  }
}

void Take::read_blocks() {
  for (const auto& event : std::span{feed_->blocks}.subspan(blocks_read_)) {
    if (in_watch(event.world, event.at) ||
        is_around(event.world, SectionPos::containing(event.at))) {
      tape_.arena().change(event.at, event.became, event.was);
    } else if (surroundings_ && event.world == anchor_.world) {
      surroundings_->remember(event.at, event.was);
    }
  }
  blocks_read_ = feed_->blocks.size();
}

void Take::read_ground() {
  const Terrain& terrain = feed_->land(anchor_.world).terrain;
  std::vector<SectionPos> fresh;
  for (const FeedState::SectionEvent& event : feed_->sections) {
    if (event.world == anchor_.world &&
        (in_watch(event.world, event.at) || is_around(event.world, event.at))) {
      fresh.push_back(event.at);
    }
  }
  if (surroundings_) {
    cast_.for_each_in(anchor_.world, [&](const FeedState::Body& body) {
      surroundings_->visit(BlockPos::containing(body.sample.position), fresh);
    });
  } else if (std::exchange(ground_is_stale_, false)) {
    terrain.for_each_position([&](SectionPos at) {
      if (in_watch(anchor_.world, at) && !tape_.arena().has_seen(at)) {
        fresh.push_back(at);
      }
    });
  }

  std::erase_if(fresh, [&](SectionPos at) { return !terrain.has(at); });
  std::ranges::sort(fresh);
  fresh.erase(std::ranges::unique(fresh).begin(), fresh.end());
  for (const SectionPos at : fresh) {
    const SectionPtr now = terrain.section(at);
    if (surroundings_ && !tape_.arena().has_seen(at)) {
      // Ground that is reached late starts as it was, and catches up in this tick.
      const SectionPtr first = surroundings_->at_first(at, now);
      tape_.arena().see(at, first);
      tape_.arena().log_differences(at, first, *now);
    } else {
      tape_.arena().see(at, now);
    }
  }
}

void Take::write_mark(const Mark& mark) {
  tape_.mark({mark.kind, cast_.index_of(mark.actor), cast_.index_of(mark.target), mark.place,
              mark.numbers, mark.text});
}

void Take::write_tick(Tick tick) {
  tape_.restate(feed_->land(anchor_.world).world);  // Its dimension may be said after the cut.
  tape_.open_tick(tick);
  read_blocks();
  if (keep_ground_) {
    read_ground();
  }
  if (radius_) {
    cast_.take_up([this](const FeedState::Body& body) {
      return in_watch(body.world, body.sample.position) && !hides(body.hiding, body.sample.flags);
    });
  }
  cast_.write(anchor_.world);

  for (const FeedState::MarkEvent& event : feed_->marks) {
    if (keeps(event)) {
      write_mark(event.mark);
    }
  }
  for (const Mark& mark : own_marks_) {
    write_mark(mark);
  }
  for (const auto& record : feed_->channels.records()) {
    if (follows(record.channel.name)) {
      tape_.record(record, feed_->channels.records().bytes(record));
    }
  }
  cast_.release(anchor_.world);
  tape_.close_tick();

  own_marks_.clear();
  blocks_read_ = 0;
}

bool Take::read_tick(Tick tick) {
  const std::optional<TickRange> range = tape_.range();
  if (range && (tick - range->first >= max_ticks_ || !tape_.hold_until(tick) ||
                tape_.full(record_bytes()))) {
    tape_.dropped().ending = true;
    return false;
  }
  write_tick(tick);
  return true;
}

Replay Take::finish() && {
  // A death often ends a fight from inside its own tick, which the feed has yet to commit.
  if (const std::optional<TickRange> range = tape_.range(); !range) {
    write_tick(feed_->last_tick ? *feed_->last_tick + 1 : Tick{});
  } else if (!tape_.dropped().ending) {
    read_blocks();
    if (!own_marks_.empty() || record_bytes() > 0 || tape_.arena().has_open_changes() ||
        std::ranges::any_of(feed_->marks, [this](const auto& event) { return keeps(event); })) {
      write_tick(range->last() + 1);
    }
  }
  return std::move(tape_).finish();
}

}  // namespace afterimage
