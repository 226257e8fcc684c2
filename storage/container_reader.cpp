#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compression.hpp"
#include "container.hpp"
#include "front.hpp"
#include "limits.hpp"
#include "reel.hpp"
#include "survey.hpp"
#include "tables.hpp"

namespace afterimage {
namespace {

/// Opens all that comes after a file's front.
class ContainerReader {
 public:
  explicit ContainerReader(Front front)
      : front_{std::move(front)},
        size_{front_.chain.source().size()},
        end_{size_},
        layout_{.sections = front_.sections},
        contents_{.header = front_.header.header, .tick_rate = front_.header.tick_rate} {}

  Result<Container> open() && {
    return (front_.header.finished ? read_finished() : read_journal())
        .and_then([&] { return place_segments(); })
        .and_then([&] { return front_.chain.source().read(end_ - sizeof(Sha256), sizeof(Sha256)); })
        .map([&](const Bytes& last_link) {
          std::vector<SectionKey> keys(layout_.sections.size());
          std::ranges::transform(layout_.sections, keys.begin(), &Layout::Section::key);
          auto archive = std::make_unique<FileArchive>(std::move(front_.chain), std::move(layout_),
                                                       contents_.names.size());
          return Container{.replay = Reel::make(std::move(contents_), std::move(archive)),
                           .is_signed = front_.is_signed,
                           .digest = to_hex(last_link),
                           .size = size_,
                           .sections = std::move(keys),
                           .complete = front_.header.finished,
                           .torn_bytes = size_ - end_};
        });
  }

 private:
  Result<> read_finished() {
    return read_end()
        .and_then([&](RecordPlace index) { return read_index(index); })
        .and_then([&](RecordPlace tables) { return read_tables(tables); });
  }

  Result<> read_journal() {
    return survey_records(front_).and_then([&](Survey&& survey) -> Result<> {
      if (!survey.damage.empty()) {
        return fail(Errc::corrupt, fmt::format("the record at byte {} was edited or damaged",
                                               survey.damage.front().offset));
      }
      if (!front_.sections.empty()) {
        return fail(Errc::corrupt, "a ground area was added to the journal");
      }
      if (survey.contents.scenes.empty()) {
        return fail(Errc::corrupt, "the journal ends before its first tick");
      }
      contents_ = std::move(survey.contents);
      layout_ = std::move(survey.layout);
      end_ = survey.end;
      return {};
    });
  }

  /// Gives the place of the index.
  Result<RecordPlace> read_end() const {
    constexpr std::size_t size = 4;
    const RecordPlace end{RecordType::end, size_ - RecordPlace::overhead - size, size};
    const Result<Bytes> payload = front_.chain.read(end);
    if (!payload && payload.error().code == Errc::corrupt) {
      return fail(Errc::corrupt,
                  "the file does not end as it should: it was cut, added to or edited");
    }
    return payload.map([&](const Bytes& bytes) {
      const std::size_t index_size = ByteReader{bytes}.fixed<std::uint32_t>();
      return RecordPlace{RecordType::index, end.offset - RecordPlace::overhead - index_size,
                         index_size};
    });
  }

  /// The records that it lists must fill the file up to it, so that no byte goes unchecked. Gives
  /// the place of the tables.
  Result<RecordPlace> read_index(RecordPlace index) {
    return front_.chain.read(index).and_then([&](const Bytes& entries) -> Result<RecordPlace> {
      ByteReader in{entries};
      std::size_t offset = front_.end;
      const auto next = [&] {
        const RecordPlace place{static_cast<RecordType>(in.fixed<std::uint8_t>()), offset,
                                in.at_most(max_file_size)};
        offset = place.end();
        in.require(offset <= index.offset);
        return place;
      };

      const RecordPlace tables = next();
      in.require(tables.type == RecordType::tables);
      while (!in.rest().empty()) {
        if (const RecordPlace place = next(); place.type == RecordType::block_changes) {
          layout_.block_changes.push_back(place);
        } else if (in.require(place.type == RecordType::segment)) {
          const auto ticks = static_cast<std::int64_t>(in.at_most(Segment::max_frames));
          layout_.segments.push_back({place, {.ticks = ticks}});
        }
      }
      if (!in.ok() || offset != index.offset) {
        return fail(Errc::corrupt, "the index does not fit the file: a part was removed or added");
      }
      return tables;
    });
  }

  Result<> read_tables(RecordPlace tables) {
    return front_.chain.read(tables)
        .and_then([](const Bytes& frame) { return decompress(frame, max_table_size); })
        .and_then([&](const Bytes& columns) { return decode_tables(columns, contents_); })
        .and_then([&](const std::vector<SectionKey>& keys) -> Result<> {
          if (keys.size() != layout_.sections.size()) {
            return fail(Errc::corrupt, "the file does not hold the sections that it lists");
          }
          for (std::size_t i = 0; i < keys.size(); ++i) {
            layout_.sections[i].key = keys[i];
          }
          return {};
        });
  }

  Result<> place_segments() {
    auto segment = layout_.segments.begin();
    Tick tick = contents_.scenes.front().first;
    bool fits = true;
    for (const Scene& scene : contents_.scenes) {
      fits = fits && tick == scene.first;
      for (; tick <= scene.last && segment != layout_.segments.end(); ++segment) {
        segment->range.first = std::exchange(tick, tick + segment->range.ticks);
        contents_.segments.push_back(segment->range);
        fits = fits && segment->range.ticks > 0;
      }
      fits = fits && tick == scene.last + 1;
    }
    if (!fits || segment != layout_.segments.end()) {
      return fail(Errc::corrupt, "the segments do not cover the scenes");
    }
    return {};
  }

  Front front_;
  std::size_t size_;
  std::size_t end_;  // Of the last record that counts.
  Layout layout_;
  Contents contents_;
};

}  // namespace

Result<Container> open_container(const SourcePtr& source, Key key) {
  return read_front(source, key, IfAstray::refuse).and_then([](Front&& front) {
    return ContainerReader{std::move(front)}.open();
  });
}

Result<Container> open_container(const std::filesystem::path& path, Key key) {
  return open_file(path, max_file_size)
      .and_then([&](const SourcePtr& source) { return open_container(source, key); })
      .map_error(naming(path));
}

Result<> read_through(const Replay& replay, const Progress& progress) {
  const Reel& reel = Reel::of(replay);
  const auto discard = [](const auto& /*value*/) {};

  Result<> sound = reel.block_log().map(discard);
  for (std::size_t i = 0; sound && i < reel.contents().section_count; ++i) {
    sound = reel.archive().section(i).map(discard);
  }
  const auto note_progress = [&](const SegmentPtr& segment) {
    if (progress) {
      progress(static_cast<double>(segment->range.first - replay.first_tick()) /
               static_cast<double>(replay.ticks()));
    }
  };
  return sound.and_then([&] {
    return reel.for_each_segment(replay.first_tick(), replay.last_tick(), note_progress);
  });
}

Result<Receipt> verify_container(const Container& container, Key key, const Progress& progress) {
  if (container.is_signed && key.empty()) {
    return fail(Errc::invalid, "the file is signed, and can be checked only with its key");
  }
  const Replay& replay = container.replay;
  return read_through(replay, progress).map([&] {
    return Receipt{.first = replay.first_tick(),
                   .last = replay.last_tick(),
                   .digest = container.digest,
                   .complete = container.complete};
  });
}

}  // namespace afterimage
