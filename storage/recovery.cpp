#include "recovery.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "container.hpp"
#include "limits.hpp"
#include "splice.hpp"
#include "survey.hpp"

namespace afterimage {
namespace {

/// Whether a recorder could have written these tables. Filling a gap takes as long as the gap, and
/// a splice numbers the names afresh.
bool is_plausible(const Contents& contents) {
  const std::int64_t most_ticks =
      std::chrono::seconds{std::chrono::days{1}}.count() * contents.tick_rate;
  const std::set<std::string_view> names{contents.names.begin(), contents.names.end()};
  return contents.scenes.back().last - contents.scenes.front().first <= most_ticks &&
         names.size() == contents.names.size();
}

/// Takes each piece that a survey found and that proves to be whole, and lists the rest.
class Salvager {
 public:
  Salvager(const Front& front, Survey survey)
      : front_{&front},
        survey_{std::move(survey)},
        archive_{front.chain, survey_.layout, survey_.contents.names.size()} {}

  Result<Salvage> run() && {
    if (survey_.contents.scenes.empty() || !is_plausible(survey_.contents)) {
      return fail(Errc::corrupt, "nothing can be saved: the tables that describe it are lost");
    }
    list_damage();

    Contents contents = survey_.contents;
    contents.dropped.interrupted = true;
    for (std::size_t i = 1; i < contents.scenes.size(); ++i) {
      contents.scenes[i - 1].last = contents.scenes[i].first - 1;  // Over any that were lost.
    }
    std::vector<SectionPtr> sections = save_ground(contents);
    std::vector<LoggedChange> changes = save_changes();
    Splice splice{std::move(contents)};
    return save_segments(splice).map([&] {
      return Salvage{std::move(splice).finish(std::move(changes), std::move(sections)),
                     std::move(losses_)};
    });
  }

 private:
  /// A disk that fails now may work later, so that is not damage, and must not be written off.
  template <class T>
  bool is_whole(const Result<T>& piece) {
    if (!piece && piece.error().code == Errc::io) {
      disk_ = fail(piece.error());
    }
    return piece.has_value();
  }

  /// Places mean nothing without the anchor of their scene.
  bool is_in_one_scene(TickRange range) const {
    const std::vector<Scene>& scenes = survey_.contents.scenes;
    const auto scene = std::ranges::lower_bound(scenes, range.last(), {}, &Scene::last);
    return scene != scenes.end() && scene->first <= range.first;
  }

  void list_damage() {
    for (const auto& [offset, size] : survey_.damage) {
      losses_.push_back(
          fmt::format("bytes {} to {} were edited or damaged, and all in them is lost", offset,
                      offset + size - 1));
    }
    const std::size_t size = front_->chain.source().size();
    if (survey_.damage.empty() && survey_.end < size) {
      losses_.emplace_back(front_->header.finished
                               ? "the file was cut short or added to"
                               : "the journal's last instalment was only partly written");
    }
    if (survey_.lost_descriptions > 0) {
      losses_.push_back(
          fmt::format("{} names or descriptions of actors are lost, and have stand-ins",
                      survey_.lost_descriptions));
    }
  }

  std::vector<SectionPtr> save_ground(Contents& contents) {
    std::vector<SectionPtr> sections;
    std::vector<std::optional<std::uint32_t>> renumbered(contents.section_count);
    for (std::size_t i = 0; i < renumbered.size(); ++i) {
      if (const Result<SectionPtr> section = archive_.section(i); is_whole(section)) {
        renumbered[i] = static_cast<std::uint32_t>(sections.size());
        sections.push_back(*section);
      }
    }

    std::size_t holes = 0;
    for (Scene& scene : contents.scenes) {
      holes += std::erase_if(scene.ground,
                             [&](const auto& ground) { return !renumbered[ground.section]; });
      for (Scene::Ground& ground : scene.ground) {
        ground.section = *renumbered[ground.section];
      }
    }
    if (holes > 0) {
      contents.dropped.sections += holes;
      losses_.push_back(fmt::format("the ground has {} {}, where sections are lost", holes,
                                    holes == 1 ? "hole" : "holes"));
    }
    return sections;
  }

  std::vector<LoggedChange> save_changes() {
    std::vector<LoggedChange> changes;
    bool whole = true;
    for (const RecordPlace& place : survey_.layout.block_changes) {
      whole = is_whole(archive_.read_changes(place, changes)) && whole;
    }
    const std::size_t astray = std::erase_if(
        changes, [&](const LoggedChange& change) { return !is_in_one_scene({change.tick, 1}); });
    if (!whole || astray > 0) {
      losses_.emplace_back("some block changes are lost");
    }
    return changes;
  }

  Result<> save_segments(Splice& splice) {
    const Contents& contents = survey_.contents;
    const auto lose_up_to = [&](Tick end) {
      if (splice.next() < end) {
        losses_.push_back(
            fmt::format("ticks {} to {} are lost", splice.next().count, end.count - 1));
      }
    };

    for (std::size_t i = 0; i < survey_.layout.segments.size(); ++i) {
      const TickRange range = survey_.layout.segments[i].range;
      const Result<Segment> segment = archive_.segment(i).and_then([&](const Bytes& columns) {
        return decode_segment(columns, range, contents.names, contents.actors.size());
      });
      if (is_whole(segment) && range.first >= splice.next() && is_in_one_scene(range)) {
        lose_up_to(range.first);
        splice.add(*segment);
      }
      if (splice.bytes() > max_file_size) {
        return fail(Errc::limit, "it holds more than a recording may");
      }
    }
    if (disk_ && splice.next() == contents.scenes.front().first) {
      return fail(Errc::corrupt, "nothing can be saved: no segment is whole");
    }
    lose_up_to(contents.scenes.back().last + 1);
    return disk_;
  }

  const Front* front_;
  Survey survey_;
  FileArchive archive_;
  std::vector<std::string> losses_;
  Result<> disk_;
};

}  // namespace

Result<Salvage> salvage(const SourcePtr& source, Key key) {
  return read_front(source, key, IfAstray::search).and_then([&](const Front& front) {
    if (front.header.finished) {
      const Result<Container> file = open_container(source, key);
      if (file && read_through(file->replay)) {
        return Result<Salvage>{Salvage{file->replay}};
      }
    }
    return survey_records(front).and_then(
        [&](Survey&& survey) { return Salvager{front, std::move(survey)}.run(); });
  });
}

Result<Salvage> salvage(const std::filesystem::path& path, Key key) {
  return open_file(path, max_file_size)
      .and_then([&](const SourcePtr& source) { return salvage(source, key); })
      .map_error(naming(path));
}

}  // namespace afterimage
