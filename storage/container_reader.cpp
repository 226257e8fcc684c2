#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "chain.hpp"
#include "compression.hpp"
#include "container.hpp"
#include "limits.hpp"
#include "reel.hpp"
#include "stored_section.hpp"
#include "tables.hpp"

namespace afterimage {
namespace {

constexpr std::size_t seed_size = file_signature.size() + 3;
constexpr std::size_t max_columns_size = std::size_t{64} << 20;

/// Where everything is in one file.
struct Layout {
  struct Segment {
    RecordPlace place;
    TickRange range;
  };

  struct Section {
    std::size_t offset = 0;
    std::size_t size = 0;
    SectionKey key;
  };

  std::vector<Section> sections;
  RecordPlace tables;
  std::vector<RecordPlace> block_changes;
  std::vector<Segment> segments;
};

class FileArchive final : public Archive {
 public:
  FileArchive(SourcePtr source, ChainReader chain, Layout layout, std::size_t name_count)
      : source_{std::move(source)},
        chain_{std::move(chain)},
        layout_{std::move(layout)},
        name_count_{name_count} {}

  Result<Bytes> segment(std::size_t index) const override {
    const Layout::Segment& segment = layout_.segments[index];
    return chain_.read(segment.place).and_then([&](const Bytes& payload) -> Result<Bytes> {
      ByteReader in{payload};
      if (TickRange{{in.zigzag()}, static_cast<std::int64_t>(in.varint())} != segment.range) {
        return fail(Errc::corrupt, "a segment is not the one that the index lists");
      }
      return decompress(in.rest(), max_columns_size);
    });
  }

  Result<std::vector<LoggedChange>> block_changes() const override {
    std::vector<LoggedChange> changes;
    Result<> read;
    for (const RecordPlace& place : layout_.block_changes) {
      read = read.and_then([&] { return chain_.read(place); })
                 .and_then([](const Bytes& frame) { return decompress(frame, max_columns_size); })
                 .and_then([&](const Bytes& columns) {
                   return decode_changes(columns, name_count_, changes);
                 });
    }
    return read.map([&] { return std::move(changes); });
  }

  Result<SectionPtr> section(std::size_t index) const override {
    const Layout::Section& section = layout_.sections[index];
    return source_->read(section.offset, section.size + sizeof(Sha256))
        .and_then([&](const Bytes& bytes) {
          // The key vouches for the blocks. This catches a changed bit that zstd would ignore.
          const ByteView frame = ByteView{bytes}.first(section.size);
          const bool intact = same_digest(sha256(frame), ByteView{bytes}.subspan(section.size));
          return read_section(intact ? frame : ByteView{}, section.key);
        });
  }

 private:
  SourcePtr source_;
  ChainReader chain_;
  Layout layout_;
  std::size_t name_count_;
};

/// Opens a file in steps, each of which goes on from `offset_`.
class ContainerReader {
 public:
  ContainerReader(SourcePtr source, Key key) : source_{std::move(source)}, key_{key} {}

  Result<Container> open() && {
    return read_preamble()
        .and_then([&] { return read_ground(); })
        .and_then([&] { return read_header(); })
        .and_then([&] { return read_end(); })
        .and_then([&](RecordPlace index) { return read_index(index); })
        .and_then([&] { return read_tables(); })
        .and_then([&] { return place_segments(); })
        .map([&] {
          auto archive = std::make_unique<FileArchive>(source_, *std::move(chain_),
                                                       std::move(layout_), contents_.names.size());
          return Container{
              Replay{std::make_shared<const Reel>(std::move(contents_), std::move(archive))},
              is_signed_, digest_, source_->size(), std::move(section_keys_)};
        });
  }

 private:
  Result<Bytes> take(std::size_t size) {
    return source_->read(std::exchange(offset_, offset_ + size), size);
  }

  Result<> read_preamble() {
    return take(std::min(seed_size, source_->size())).and_then([&](Bytes&& seed) -> Result<> {
      seed_ = std::move(seed);
      ByteReader in{seed_};
      const bool is_ours = std::ranges::equal(in.raw(file_signature.size()), file_signature);
      const auto format = in.fixed<std::uint16_t>();
      is_signed_ = in.at_most(1) == 1;
      if (is_ours && format > file_format) {
        return fail(Errc::unsupported,
                    fmt::format("it is in format {}, and this Afterimage reads up to format {}",
                                format, file_format));
      }
      if (!is_ours || format == 0 || !in.ok()) {
        return fail(Errc::corrupt, "it is not an .aimg recording, or its start is damaged");
      }
      if (!is_signed_ && !key_.empty()) {
        return fail(Errc::corrupt, "a key was given, but the file is not signed");
      }
      chain_.emplace(source_, is_signed_, key_);
      return {};
    });
  }

  Result<> read_ground() {
    return take(4)
        .and_then([&](const Bytes& count) {
          return take(4 * std::min<std::size_t>(ByteReader{count}.fixed<std::uint32_t>(),
                                                max_ground_sections + 1));
        })
        .map([&](const Bytes& sizes) {
          for (ByteReader in{sizes}; !in.done();) {
            layout_.sections.push_back({offset_, in.fixed<std::uint32_t>()});
            offset_ += layout_.sections.back().size + sizeof(Sha256);
          }
        });
  }

  Result<> read_header() {
    return chain_->check_start(offset_, seed_)
        .and_then([&] { return chain_->peek(offset_ + sizeof(Sha256)); })
        .and_then([&](RecordPlace place) {
          offset_ = place.end();
          return chain_->read({RecordType::header, place.offset, place.size});
        })
        .and_then([&](const Bytes& header) { return decode_header(header, contents_); });
  }

  /// Gives the place of the index.
  Result<RecordPlace> read_end() {
    constexpr std::size_t size = 4;
    const RecordPlace end{RecordType::end, source_->size() - RecordPlace::overhead - size, size};
    const Result<Bytes> payload = chain_->read(end);
    if (!payload && payload.error().code == Errc::corrupt) {
      return fail(Errc::corrupt,
                  "the file does not end as it should: it was cut, added to or edited");
    }
    return payload.and_then([&](const Bytes& bytes) {
      const std::size_t index_size = ByteReader{bytes}.fixed<std::uint32_t>();
      return source_->read(end.end() - sizeof(Sha256), sizeof(Sha256)).map([&](const Bytes& link) {
        digest_ = to_hex(link);
        return RecordPlace{RecordType::index, end.offset - RecordPlace::overhead - index_size,
                           index_size};
      });
    });
  }

  /// The records that it lists must fill the file up to it, so that no byte goes unchecked.
  Result<> read_index(RecordPlace index) {
    return chain_->read(index).and_then([&](const Bytes& entries) -> Result<> {
      ByteReader in{entries};
      const auto next = [&] {
        const RecordPlace place{static_cast<RecordType>(in.fixed<std::uint8_t>()), offset_,
                                in.at_most(max_file_size)};
        offset_ = place.end();
        in.require(offset_ <= index.offset);
        return place;
      };

      layout_.tables = next();
      in.require(layout_.tables.type == RecordType::tables);
      while (!in.rest().empty()) {
        if (const RecordPlace place = next(); place.type == RecordType::block_changes) {
          layout_.block_changes.push_back(place);
        } else if (in.require(place.type == RecordType::segment)) {
          const auto ticks = static_cast<std::int64_t>(in.at_most(Segment::max_frames));
          layout_.segments.push_back({place, {.ticks = ticks}});
        }
      }
      if (!in.ok() || offset_ != index.offset) {
        return fail(Errc::corrupt, "the index does not fit the file: a part was removed or added");
      }
      return {};
    });
  }

  Result<> read_tables() {
    return chain_->read(layout_.tables)
        .and_then([](const Bytes& frame) { return decompress(frame, max_table_size); })
        .and_then([&](const Bytes& columns) { return decode_tables(columns, contents_); })
        .and_then([&](const std::vector<SectionKey>& keys) -> Result<> {
          if (keys.size() != layout_.sections.size()) {
            return fail(Errc::corrupt, "the file does not hold the sections that it lists");
          }
          for (std::size_t i = 0; i < keys.size(); ++i) {
            layout_.sections[i].key = keys[i];
          }
          section_keys_ = keys;
          return {};
        });
  }

  Result<> place_segments() {
    auto segment = layout_.segments.begin();
    bool fits = true;
    for (const Scene& scene : contents_.scenes) {
      Tick tick = scene.first;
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

  SourcePtr source_;
  Key key_;
  std::size_t offset_ = 0;
  Bytes seed_;
  bool is_signed_ = false;
  std::string digest_;
  std::optional<ChainReader> chain_;
  Layout layout_;
  Contents contents_;
  std::vector<SectionKey> section_keys_;
};

}  // namespace

Result<Container> open_container(const SourcePtr& source, Key key) {
  return ContainerReader{source, key}.open();
}

Result<Container> open_container(const std::filesystem::path& path, Key key) {
  return open_file(path, max_file_size)
      .and_then([&](const SourcePtr& source) { return open_container(source, key); })
      .map_error(naming(path));
}

Result<Receipt> verify_container(const Container& container, Key key, const Progress& progress) {
  if (container.is_signed && key.empty()) {
    return fail(Errc::invalid, "the file is signed, and can be checked only with its key");
  }
  const Replay& replay = container.replay;
  const Reel& reel = replay.reel();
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
  return sound
      .and_then([&] {
        return reel.for_each_segment(replay.first_tick(), replay.last_tick(), note_progress);
      })
      .map([&] { return Receipt{replay.first_tick(), replay.last_tick(), container.digest}; });
}

}  // namespace afterimage
