#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "csv/cells.hpp"
#include "csv/csv.hpp"
#include "disk.hpp"
#include "labels.hpp"
#include "reel.hpp"

namespace afterimage::csv {
namespace {

class RowWriter {
 public:
  explicit RowWriter(const Replay& replay) : replay_{&replay}, labels_{labels_of(replay)} {
    const bool has_kinds = std::ranges::any_of(
        replay.actors(), [](const Actor& actor) { return actor.kind != Actor{}.kind; });
    text_ = "tick,actor,x,y,z,yaw,pitch,on_ground,sprinting,health,action";
    text_ += has_kinds ? ",kind\n" : "\n";
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      name_cells_.push_back(to_cell(as_literal(labels_[i])));
      const std::string kind = to_cell(as_literal(replay.actors()[i].kind));
      endings_.push_back(has_kinds ? "," + kind + "\n" : "\n");
    }
  }

  Result<> write(const Segment& segment, NewFile& file) {
    const BlockPos anchor = replay_->scene_at(segment.range.first).anchor;
    for (Tick tick = segment.range.first; tick <= segment.range.last(); ++tick) {
      for (const Run& run : segment.runs) {
        if (run.range.contains(tick)) {
          add_row(tick, run.actor, segment.sample(run, tick, anchor), segment.marks_in(tick, tick));
        }
      }
    }
    return file.write(as_bytes(text_)).map([&] { text_.clear(); });
  }

 private:
  std::string action_of(ActorIndex actor, std::span<const RecordedMark> marks) const {
    bool swings = false;
    for (const RecordedMark& mark : marks) {
      if (mark.actor == actor && mark.kind == marks::attack && mark.target) {
        return to_cell("hit:" + as_literal(labels_[static_cast<std::size_t>(*mark.target)]));
      }
      swings = swings || (mark.actor == actor && mark.kind == marks::swing);
    }
    return swings ? "swing" : "";
  }

  void add_row(Tick tick, ActorIndex actor, const Sample& sample,
               std::span<const RecordedMark> marks) {
    const auto index = static_cast<std::size_t>(actor);
    const auto [x, y, z] = sample.position;
    fmt::format_to(std::back_inserter(text_),
                   FMT_COMPILE("{},{},{:.3f},{:.3f},{:.3f},{},{},{:d},{:d},{},{}{}"), tick.count,
                   name_cells_[index], x, y, z, sample.yaw, sample.pitch,
                   bool{sample.flags.on_ground}, bool{sample.flags.sprinting}, sample.health,
                   action_of(actor, marks), endings_[index]);
  }

  const Replay* replay_;
  std::vector<std::string> labels_;
  std::vector<std::string> name_cells_;
  std::vector<std::string> endings_;
  std::string text_;
};

}  // namespace

Result<> export_trace(const Replay& replay, const std::filesystem::path& path,
                      const Progress& progress) {
  Result<NewFile> file = NewFile::create(path).map_error(naming(path));
  if (!file) {
    return fail(file.error());
  }
  RowWriter rows{replay};
  for (const TickRange& range : Reel::of(replay).contents().segments) {
    Result<> written =
        Reel::of(replay).segment_at(range.first).and_then([&](const SegmentPtr& segment) {
          return rows.write(*segment, *file).map_error(naming(path));
        });
    if (!written) {
      return written;
    }
    if (progress) {
      progress(static_cast<double>(range.last() - replay.first_tick()) /
               static_cast<double>(replay.ticks()));
    }
  }
  return file->commit().map_error(naming(path));
}

}  // namespace afterimage::csv
