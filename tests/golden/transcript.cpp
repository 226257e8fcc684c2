#include "transcript.hpp"

#include <map>
#include <string>
#include <utility>

#include "digest.hpp"
#include "reel.hpp"

namespace afterimage::testing {
namespace {

using Json = nlohmann::ordered_json;

template <class Place>
Json triple(Place at) {
  return {at.x, at.y, at.z};
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json header_of(const Replay& replay) {
  const Header& header = replay.header();
  const Dropped& dropped = replay.dropped();
  return {{"tick_rate", replay.tick_rate()},
          {"label", header.label},
          {"started", header.started.value().time_since_epoch().count()},
          {"server", header.server},
          {"attributes", header.attributes},
          {"kind", header.kind},
          {"captured", header.captured},
          {"dropped",
           {dropped.actors, dropped.block_changes, dropped.marks, dropped.sections, dropped.ending,
            dropped.interrupted}},
          {"marks", replay.mark_counts()},
          {"channels", replay.channels()}};
}

std::string hash_of(const Section& section) {
  std::string blocks;
  for (std::size_t cell = 0; cell < Section::volume; ++cell) {
    blocks.append(section.block(cell)).push_back('\n');
  }
  return to_hex(sha256(as_bytes(blocks)));
}

class Transcriber {
 public:
  explicit Transcriber(const Replay& replay) : replay_{&replay}, reel_{&Reel::of(replay)} {}

  Json run() && {
    out_["header"].push_back(header_of(*replay_));
    add_tables();
    const auto log = reel_->block_log().value();
    for (const auto& [tick, at, became, was] : log->changes()) {
      out_["blocks"].push_back({tick.count, triple(at), reel_->name(became), reel_->name(was)});
    }
    for (Tick tick = replay_->first_tick(); tick <= replay_->last_tick(); ++tick) {
      const SegmentPtr segment = reel_->segment_at(tick).value();
      add_samples(tick);
      add_tracks(*segment, tick);
      add_events(*segment, tick);
    }
    return std::move(out_);
  }

 private:
  using Tracks = std::map<std::pair<std::optional<ActorIndex>, std::string_view>, Json>;

  void add_tables() {
    for (const Actor& actor : replay_->actors()) {
      out_["actors"].push_back({actor.uuid.to_string(), actor.kind, actor.name, actor.skin,
                                actor.skin_signature, actor.item, actor.block, actor.baby,
                                !actor.first_hand});
    }
    for (const Scene& scene : replay_->scenes()) {
      out_["scenes"].push_back({scene.first.count, scene.last.count, triple(scene.anchor),
                                scene.world.name, scene.world.dimension});
      for (const Scene::Ground& ground : scene.ground) {
        out_["ground"].push_back(
            {scene.first.count, triple(ground.at), hash_of(*replay_->section(ground).value())});
      }
    }
  }

  void add_samples(Tick tick) {
    for (std::uint32_t actor = 0; actor < replay_->actors().size(); ++actor) {
      if (const std::optional<Sample> sample = replay_->sample(ActorIndex{actor}, tick).value()) {
        out_["samples"].push_back({tick.count, actor, triple(sample->position), sample->yaw,
                                   sample->pitch, sample->head_yaw.value_or(sample->yaw),
                                   to_state(sample->pose, sample->flags), sample->health});
      }
    }
  }

  Json value_of(const StoredValue& value) const {
    if (const auto* actor = std::get_if<ActorIndex>(&value)) {
      return {{"actor", *actor}};
    }
    if (const auto* name = std::get_if<NameId>(&value)) {
      return reel_->name(*name);
    }
    const auto* number = std::get_if<double>(&value);
    return number ? Json(*number) : Json();
  }

  void add_tracks(const Segment& segment, Tick tick) {
    Tracks now;
    for (const auto& [key, value] : tracks_) {
      now[key] = nullptr;
    }
    for (const TrackChange& change : segment.tracks) {
      if (change.tick <= tick) {
        now[{change.key.owner, reel_->name(change.key.name)}] = value_of(change.value);
      }
    }
    for (const auto& [key, value] : now) {
      if (std::exchange(tracks_[key], value) != value) {
        out_["tracks"].push_back({tick.count, or_null(key.first), key.second, value});
      }
    }
  }

  void add_events(const Segment& segment, Tick tick) {
    for (const RecordedMark& mark : segment.marks_in(tick, tick)) {
      out_["marks"].push_back({tick.count, mark.kind, or_null(mark.actor), or_null(mark.target),
                               mark.place ? triple(*mark.place) : Json(), mark.numbers, mark.text});
    }
    for (const auto& record : segment.records.in(tick, tick)) {
      out_["records"].push_back({tick.count, reel_->name(record.channel), record.role, record.type,
                                 to_hex(segment.records.bytes(record))});
    }
  }

  const Replay* replay_;
  const Reel* reel_;
  Tracks tracks_;
  Json out_;
};

}  // namespace

nlohmann::ordered_json transcript_of(const Replay& replay) {
  return Transcriber{replay}.run();
}

}  // namespace afterimage::testing
