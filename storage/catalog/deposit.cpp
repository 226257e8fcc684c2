#include "catalog/deposit.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "container.hpp"
#include "reel.hpp"

namespace afterimage::catalog {
namespace {

Result<Cover> cover_of(const Reel& reel, const Scene& scene) {
  std::optional<Cover> cover;
  const auto include = [&](BlockPos at) {
    if (!cover) {
      cover = {scene.world.name, at, at};
    }
    for (const auto axis : {&BlockPos::x, &BlockPos::y, &BlockPos::z}) {
      cover->low.*axis = std::min(cover->low.*axis, at.*axis);
      cover->high.*axis = std::max(cover->high.*axis, at.*axis);
    }
  };

  for (const Scene::Ground& ground : scene.ground) {
    include(ground.at.block());
    include(ground.at.block(Section::volume - 1));
  }
  const auto include_actors = [&](const SegmentPtr& segment) {
    for (const Frame& frame : segment->frames) {
      include(BlockPos::containing(to_point(frame.position, scene.anchor)));
    }
  };
  return reel.for_each_segment(scene.first, scene.last, include_actors).map([&] {
    return cover.value_or(Cover{scene.world.name, scene.anchor, scene.anchor});
  });
}

Entry entry_of(std::string id, const Container& container, UtcTime now) {
  using namespace std::chrono;
  const Replay& replay = container.replay;
  const Header& header = replay.header();
  Entry entry{.id = std::move(id),
              .server = header.server,
              .label = header.label,
              .kind = kind_of(header),
              .ticks = replay.ticks(),
              .tick_rate = replay.tick_rate(),
              .size = container.size,
              .digest = container.digest,
              .captured = header.captured,
              .interrupted = replay.dropped().interrupted};
  // A header may hold any number, and sums of these must not overflow.
  entry.started = std::clamp<UtcTime>(header.started.value_or(now - length_of(entry)),
                                      sys_days{year{0} / 1 / 1}, sys_days{year{9999} / 1 / 1});
  for (const Actor& actor : replay.actors()) {
    if (actor.is_player()) {
      entry.players.push_back({actor.uuid, actor.name});
    }
  }
  return entry;
}

std::optional<Uuid> subject_of(const Header& header) {
  const auto found = header.attributes.find("subject");
  return found == header.attributes.end() ? std::nullopt : Uuid::parse(found->second);
}

Result<Deposit> describe(Entry entry, const Replay& replay, Parts parts) {
  // With the ground that `split` read and the segments that `cover_of` does, this is all of it.
  if (const auto changes = Reel::of(replay).block_log(); !changes) {
    return fail(changes.error());
  }
  std::vector<Cover> scenes;
  for (const Scene& scene : replay.scenes()) {
    Result<Cover> cover = cover_of(Reel::of(replay), scene);
    if (!cover) {
      return fail(cover.error());
    }
    scenes.push_back(*std::move(cover));
  }
  Receipt receipt{replay.first_tick(), replay.last_tick(), entry.digest, entry.id};
  return Deposit{std::move(entry), std::move(receipt), std::move(scenes), std::move(parts),
                 subject_of(replay.header())};
}

}  // namespace

Result<Deposit> make_deposit(std::string id, const Bytes& file, Key key, UtcTime now) {
  return open_container(source_of(file), key)
      .and_then([&](const Container& container) -> Result<Deposit> {
        if (!container.complete) {
          return fail(Errc::invalid, "it is a journal that was never finished: recover it first");
        }
        return split(file, container.sections).and_then([&](Parts&& parts) {
          return describe(entry_of(std::move(id), container, now), container.replay,
                          std::move(parts));
        });
      });
}

std::string kind_of(const Header& header) {
  return header.kind.empty() ? "recording" : header.kind;
}

UtcTime utc_now() {
  return std::chrono::floor<UtcTime::duration>(std::chrono::system_clock::now());
}

std::chrono::milliseconds length_of(const Entry& entry) {
  return std::chrono::milliseconds{entry.ticks * 1000 / entry.tick_rate};
}

}  // namespace afterimage::catalog
