#include "splice.hpp"

#include <map>
#include <utility>

#include "memory_archive.hpp"

namespace afterimage {
namespace {

using TrackValues = std::map<TrackKey, StoredValue>;

/// Gives the moment these tracks and no others, and notes those that this changes.
void restate(Moment& moment, TrackValues tracks) {
  for (const auto& [key, value] : moment.tracks) {
    if (!tracks.contains(key)) {
      moment.changed_tracks.push_back(key);
    }
  }
  for (const auto& [key, value] : tracks) {
    if (const auto old = moment.tracks.find(key);
        old == moment.tracks.end() || old->second != value) {
      moment.changed_tracks.push_back(key);
    }
  }
  moment.tracks = std::move(tracks);
}

void apply(const TrackChange& change, TrackValues& tracks) {
  if (change.value == StoredValue{}) {
    tracks.erase(change.key);
  } else {
    tracks[change.key] = change.value;
  }
}

/// A segment, turned on its side: what it holds for each of its ticks.
struct Row {
  std::map<ActorIndex, Moment::Body> bodies;
  std::vector<TrackChange> tracks;
};

std::vector<Row> rows_of(const Segment& segment) {
  std::vector<Row> rows(static_cast<std::size_t>(segment.range.ticks));
  const auto row = [&](Tick tick) -> Row& {
    return rows[static_cast<std::size_t>(tick - segment.range.first)];
  };
  for (const Run& run : segment.runs) {
    std::size_t frame = run.offset;
    for (Tick tick = run.range.first; tick <= run.range.last(); ++tick) {
      row(tick).bodies[run.actor] = {segment.frames[frame++], run.look_steps};
    }
  }
  for (const TrackChange& change : segment.tracks) {
    row(change.tick).tracks.push_back(change);
  }
  return rows;
}

}  // namespace

Splice::Splice(Contents contents)
    : contents_{std::move(contents)}, next_{contents_.scenes.front().first} {
  contents_.segments.clear();
  contents_.census = {};
  for (const std::string& name : contents_.names) {
    names_.id_of(name);
  }
}

void Splice::add(const Segment& segment) {
  leave_gap(segment.range.first);
  for (Row& row : rows_of(segment)) {
    if (next_ == segment.range.first) {
      TrackValues keyframe;
      for (const TrackChange& change : row.tracks) {
        apply(change, keyframe);
      }
      restate(moment_, std::move(keyframe));
    } else {
      for (const TrackChange& change : row.tracks) {
        apply(change, moment_.tracks);
        moment_.changed_tracks.push_back(change.key);
      }
    }
    moment_.bodies = std::move(row.bodies);
    const auto marks = segment.marks_in(next_, next_);
    moment_.marks.assign(marks.begin(), marks.end());
    copy_records(segment);
    write();
  }
}

void Splice::copy_records(const Segment& segment) {
  for (const auto& record : segment.records.in(next_, next_)) {
    const bool resets = starts_keyframe(record.role) && restored_.insert(record.channel).second;
    moment_.records.add({record.channel, resets ? RecordRole::reset : record.role, record.type},
                        segment.records.bytes(record));
  }
}

void Splice::leave_gap(Tick end) {
  if (next_ < end) {
    moment_.bodies.clear();
    restored_.clear();
    restate(moment_, {});
    moment_.marks.push_back({{.kind = gap_mark, .numbers = {static_cast<double>(end - next_)}}});
  }
  while (next_ < end) {
    write();
  }
}

void Splice::write() {
  draft_.add(next_, moment_);
  moment_.marks.clear();
  moment_.records.truncate(0);
  moment_.changed_tracks.clear();

  const bool ends_scene = next_ == contents_.scenes[scene_].last;
  if (ends_scene || draft_.full()) {
    seal();
  }
  scene_ += ends_scene ? 1 : 0;
  ++next_;
}

void Splice::seal() {
  if (!draft_.empty()) {
    const Segment segment = draft_.take();
    contents_.segments.push_back(segment.range);
    contents_.census.add(segment, names_);
    segments_.push_back(encode(segment, names_));
    bytes_ += segments_.back().size();
  }
}

Replay Splice::finish(std::vector<LoggedChange> changes, std::vector<SectionPtr> sections) && {
  seal();
  std::erase_if(changes, [&](const LoggedChange& change) { return change.tick >= next_; });
  std::erase_if(contents_.scenes, [&](const Scene& scene) { return scene.first >= next_; });
  contents_.scenes.back().last = next_ - 1;
  contents_.names.assign(names_.all().begin(), names_.all().end());
  contents_.section_count = sections.size();
  auto archive = std::make_unique<MemoryArchive>(std::move(segments_), std::move(changes),
                                                 std::move(sections));
  return Reel::make(std::move(contents_), std::move(archive));
}

}  // namespace afterimage
