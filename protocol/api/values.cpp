#include "api/values.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "limits.hpp"
#include "minecraft/unicode.hpp"

namespace afterimage::api {
namespace {

static_assert(plugin::Sample::Pose_MAX == static_cast<int>(Pose::dying));
static_assert(plugin::Sample::Presence_MAX == static_cast<int>(Presence::spectating));

template <class T>
Result<T> checked(T value) {
  return check(value).map([&] { return std::move(value); });
}

Result<std::optional<ActorId>> find(const std::string& uuid, const Feed& feed) {
  if (uuid.empty()) {
    return std::nullopt;
  }
  return read_uuid(uuid).map([&](Uuid who) { return feed.find(who); });
}

}  // namespace

Result<Uuid> read_uuid(std::string_view text) {
  // A feed takes all zeros as a request to make one up.
  if (const std::optional<Uuid> uuid = Uuid::parse(text); uuid && *uuid != Uuid{}) {
    return *uuid;
  }
  return fail(Errc::invalid, fmt::format("\"{}\" is not a UUID", text.substr(0, 80)));
}

std::string read_world(const std::string& name) {
  return name.empty() ? "minecraft:overworld" : name;
}

Vec3 read(const plugin::Point& point) {
  return {point.x(), point.y(), point.z()};
}

BlockPos read(const plugin::BlockPos& at) {
  return {at.x(), at.y(), at.z()};
}

Header read(const plugin::Header& header) {
  return {.label = header.label(),
          .attributes = {header.attributes().begin(), header.attributes().end()},
          .kind = header.kind()};
}

RecorderOptions read(const plugin::Record& record) {
  RecorderOptions options{.header = read(record.header()), .keep_ground = record.keep_ground()};
  const auto set = []<class T>(T& option, bool is_given, std::uint32_t value) {
    if (is_given) {
      option = static_cast<T>(std::min<std::uint32_t>(value, std::numeric_limits<int>::max()));
    }
  };
  set(options.max_duration, record.has_max_seconds(), record.max_seconds());
  set(options.max_actors, record.has_max_actors(), record.max_actors());
  set(options.max_block_changes, record.has_max_block_changes(), record.max_block_changes());
  set(options.max_bytes, record.has_max_bytes(), record.max_bytes());
  set(options.player_look_steps, record.has_player_look_steps(), record.player_look_steps());
  set(options.other_look_steps, record.has_other_look_steps(), record.other_look_steps());
  return options;
}

Result<Actor> read(const plugin::Actor& actor, Uuid uuid) {
  return checked(Actor{.uuid = uuid,
                       .kind = actor.kind(),
                       .name = actor.name(),
                       .skin = actor.skin(),
                       .skin_signature = actor.skin_signature(),
                       .item = actor.item(),
                       .block = actor.block(),
                       .baby = actor.baby()});
}

Result<Sample> read(const plugin::Sample& sample) {
  return checked(
      Sample{.position = read(sample.position()),
             .yaw = sample.yaw(),
             .pitch = sample.pitch(),
             .head_yaw = sample.has_head_yaw() ? std::optional{sample.head_yaw()} : std::nullopt,
             .pose = static_cast<Pose>(sample.pose()),
             .flags = {.sprinting = sample.sprinting(),
                       .on_ground = sample.on_ground(),
                       .burning = sample.burning(),
                       .invisible = sample.invisible(),
                       .glowing = sample.glowing(),
                       .hand_raised = sample.hand_raised(),
                       .off_hand = sample.off_hand()},
             .presence = static_cast<Presence>(sample.presence()),
             .health = sample.health()});
}

Result<SectionPtr> read(const plugin::Section& section) {
  if (section.palette().empty()) {
    return nullptr;
  }
  if (std::cmp_greater(section.palette_size(), Section::volume)) {
    return fail(Errc::limit, "a section's palette has more than 4096 blocks");
  }
  const std::vector<std::string> palette{section.palette().begin(), section.palette().end()};
  std::vector<std::uint16_t> cells(static_cast<std::size_t>(section.cells_size()));
  std::ranges::transform(section.cells(), cells.begin(), [](std::uint32_t cell) {
    return static_cast<std::uint16_t>(std::min<std::size_t>(cell, Section::volume));
  });

  const BlockPos at = read(section.at());
  const Result<SectionPtr> made =
      cells.empty() ? Section::filled_with(palette.front()) : Section::make(palette, cells);
  return made.and_then([&](const SectionPtr& cube) {
    return check({at.x, at.y, at.z}, cube.get()).map([&] { return cube; });
  });
}

Result<Mark> read(const plugin::Mark& mark, const Feed& feed) {
  return find(mark.actor(), feed).and_then([&](std::optional<ActorId> actor) {
    return find(mark.target(), feed).and_then([&](std::optional<ActorId> target) {
      return checked(
          Mark{.kind = mark.kind(),
               .actor = actor,
               .target = target,
               .place = mark.has_place() ? std::optional{read(mark.place())} : std::nullopt,
               .numbers = {mark.numbers().begin(), mark.numbers().end()},
               .text = mark.text()});
    });
  });
}

Result<Value<ActorId>> read(const plugin::Track& track, const Feed& feed) {
  return find(track.actor(), feed).and_then([&](std::optional<ActorId> actor) {
    Value<ActorId> value;
    if (track.has_number()) {
      value = track.number();
    } else if (track.has_text()) {
      value = track.text();
    } else if (actor) {
      value = *actor;
    }
    return check_track(track.name(), value).map([&] { return value; });
  });
}

plugin::Point write(Vec3 point) {
  plugin::Point out;
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
  return out;
}

std::string write_text(std::string_view text) {
  return minecraft::valid_utf8(text);
}

plugin::Mark write(const RecordedMark& mark, const Replay& replay, std::optional<Vec3> place) {
  plugin::Mark out;
  out.set_kind(write_text(mark.kind));
  if (mark.actor) {
    out.set_actor(replay.actor(*mark.actor).uuid.to_string());
  }
  if (mark.target) {
    out.set_target(replay.actor(*mark.target).uuid.to_string());
  }
  if (place) {
    *out.mutable_place() = write(*place);
  }
  out.mutable_numbers()->Assign(mark.numbers.begin(), mark.numbers.end());
  out.set_text(write_text(mark.text));
  return out;
}

}  // namespace afterimage::api
