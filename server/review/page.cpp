#include "review/page.hpp"

#include <utility>

#include <afterimage/playback.hpp>
#include <afterimage/sink.hpp>

#include "reel.hpp"
#include "review/document.hpp"
#include "review/ground.hpp"
#include "review/json_parts.hpp"
#include "review/motion.hpp"
#include "review/timeline.hpp"

namespace afterimage::review {
namespace {

/// Plays a replay through once, and hands each thing that is drawn to the writer that it is for.
/// The page counts frames, which are ticks since the first.
class PageSink final : public Sink {
 public:
  PageSink(const Replay& replay, Document& document)
      : replay_{replay},
        document_{&document},
        motion_{document},
        ground_{replay, document},
        timeline_{document} {}

  Colophon write(const Progress& progress) {
    play_through(progress);
    ground_.finish();
    timeline_.finish();
    return {.stretches = motion_.stretches(),
            .blocks = ground_.block_names(),
            .lost_sections = ground_.lost_sections()};
  }

  void scene(const Scene& scene, BlockPos /*anchor*/) override { ground_.enter(scene); }

  void spawn(ActorIndex index, const Actor& /*actor*/, const Sample& sample) override {
    move(index, sample, true);
  }

  void move(ActorIndex index, const Sample& sample, bool teleported) override {
    motion_.place(index, sample);
    if (teleported) {
      motion_.cue(index, MotionWriter::Cue::leapt);
    }
    ground_.visit(sample.position);
    timeline_.health(frame_, index, sample.health);
  }

  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override {
    motion_.track(owner, name, value);
    timeline_.track(frame_, owner, name, value);
  }

  void block(BlockPos at, std::string_view block) override { ground_.change(frame_, at, block); }

  void mark(const RecordedMark& mark, std::optional<Vec3> place) override {
    if (mark.actor && mark.kind == marks::swing) {
      motion_.cue(*mark.actor, MotionWriter::Cue::swung);
    } else if (mark.actor && mark.kind == marks::hurt) {
      motion_.cue(*mark.actor, MotionWriter::Cue::hurt);
    }
    timeline_.mark(frame_, mark, place);
  }

  void despawn(ActorIndex index) override {
    motion_.remove(index);
    timeline_.remove(frame_, index);
  }

 private:
  void play_through(const Progress& progress) {
    Playback playback{replay_, *this};
    for (const TickRange& segment : Reel::of(replay_).contents().segments) {
      if (document_->ok() && !play_segment(playback, segment)) {
        motion_.flush();
      }
      if (progress) {
        progress(static_cast<double>(frame_) / static_cast<double>(replay_.ticks()));
      }
    }
    motion_.flush();
    frame_ = replay_.ticks();  // The playback's end despawns everyone.
  }

  /// A segment is read whole, so one that is damaged fails at its first tick.
  Result<> play_segment(Playback& playback, TickRange segment) {
    for (Tick tick = segment.first; tick <= segment.last(); ++tick) {
      frame_ = tick - replay_.first_tick();
      Result<> drawn = frame_ == 0 ? playback.advance({}) : playback.step(tick - playback.tick());
      if (!drawn) {
        return drawn;
      }
      motion_.end_frame(frame_);
    }
    return {};
  }

  Replay replay_;
  Document* document_;
  MotionWriter motion_;
  GroundWriter ground_;
  TimelineWriter timeline_;
  std::int64_t frame_ = 0;
};

}  // namespace

Result<> write_page(const CheckedReplay& checked, const std::filesystem::path& path, UtcTime now,
                    const Progress& progress) {
  const auto half = [&](int which) -> Progress {
    return [&progress, which](double fraction) {
      if (progress) {
        progress((which + fraction) / 2);
      }
    };
  };
  const auto write = [&](NewFile&& file) {
    Document document{std::move(file)};
    Colophon colophon = PageSink{checked.replay, document}.write(half(0));
    colophon.written = now;
    if (const Result<> added = add_hits(document, checked.replay, half(1)); !added) {
      colophon.why_no_hits = added.error().message;
    }
    // Last, so that the page can tell when the file was cut short.
    add_summary(document, checked, colophon);
    return document.commit();
  };
  return NewFile::create(path).and_then(write).map_error(naming(path));
}

}  // namespace afterimage::review
