#include <vector>

#include "chain.hpp"
#include "compression.hpp"
#include "container.hpp"
#include "limits.hpp"
#include "reel.hpp"
#include "stored_section.hpp"
#include "tables.hpp"

namespace afterimage {
namespace {

class ContainerWriter {
 public:
  ContainerWriter(const Reel& reel, const Progress& progress)
      : reel_{&reel}, progress_{&progress} {}

  Result<Bytes> write(Key key) && {
    out_.raw(file_signature);
    out_.fixed(file_format);
    out_.fixed<std::uint8_t>(key.empty() ? 0 : 1);
    const Bytes seed{out_.view().begin(), out_.view().end()};

    return write_ground()
        .and_then([&] {
          ChainWriter chain{out_, seed, key};
          return write_records(chain);
        })
        .and_then([&]() -> Result<Bytes> {
          if (out_.size() > max_file_size) {
            return fail(Errc::limit, "the file would be larger than 512 MiB");
          }
          return out_.take();
        });
  }

 private:
  void note_progress() {
    const Contents& contents = reel_->contents();
    if (*progress_) {
      (*progress_)(static_cast<double>(++pieces_done_) /
                   static_cast<double>(contents.section_count + contents.segments.size()));
    }
  }

  /// The ground is outside the chain, which holds its keys. So a recording has the same digest
  /// whether its sections travel with it or are stored apart.
  Result<> write_ground() {
    ByteWriter bodies;
    out_.fixed(static_cast<std::uint32_t>(reel_->contents().section_count));
    for (std::size_t i = 0; i < reel_->contents().section_count; ++i) {
      const Result<SectionPtr> section = reel_->archive().section(i);
      if (!section) {
        return fail(section.error());
      }
      const Bytes canonical = canonical_bytes(**section);
      const Bytes compressed = compressor_.compress(canonical);
      keys_.push_back(SectionKey::of(canonical));
      out_.fixed(static_cast<std::uint32_t>(compressed.size()));
      bodies.raw(compressed);
      bodies.raw(sha256(compressed));
      note_progress();
    }
    out_.raw(bodies.view());
    return {};
  }

  Result<> write_records(ChainWriter& chain) {
    const Contents& contents = reel_->contents();
    ByteWriter index;
    const auto append = [&](RecordType type, ByteView payload) {
      chain.append(type, payload);
      index.fixed(static_cast<std::uint8_t>(type));
      index.varint(payload.size());
    };

    chain.append(RecordType::header, encode_header(contents));
    append(RecordType::tables, compressor_.compress_columns(encode_tables(contents, keys_)));

    const auto changes = reel_->archive().block_changes();
    if (!changes) {
      return fail(changes.error());
    }
    if (!changes->empty()) {
      append(RecordType::block_changes, compressor_.compress_columns(encode(*changes)));
    }

    for (std::size_t i = 0; i < contents.segments.size(); ++i) {
      const Result<Bytes> columns = reel_->archive().segment(i);
      if (!columns) {
        return fail(columns.error());
      }
      const auto [first, ticks] = contents.segments[i];
      ByteWriter payload;
      payload.zigzag(first.count);
      payload.varint(static_cast<std::uint64_t>(ticks));
      payload.raw(compressor_.compress_columns(*columns));
      append(RecordType::segment, payload.view());
      index.varint(static_cast<std::uint64_t>(ticks));
      note_progress();
    }

    chain.append(RecordType::index, index.view());
    ByteWriter end;
    end.fixed(static_cast<std::uint32_t>(index.size()));
    chain.append(RecordType::end, end.view());
    return {};
  }

  const Reel* reel_;
  const Progress* progress_;
  std::size_t pieces_done_ = 0;
  Compressor compressor_;
  std::vector<SectionKey> keys_;
  ByteWriter out_;
};

}  // namespace

Result<Bytes> write_container(const Replay& replay, Key key, const Progress& progress) {
  return ContainerWriter{replay.reel(), progress}.write(key);
}

Result<Receipt> save_container(const Replay& replay, const std::filesystem::path& path, Key key,
                               const Progress& progress) {
  const auto store = [&](NewFile&& file) {
    return write_container(replay, key, progress).and_then([&](const Bytes& bytes) {
      return file.write(bytes).and_then([&] { return file.commit(); }).map([&] {
        return Receipt{replay.first_tick(), replay.last_tick(),
                       to_hex(ByteView{bytes}.last(sizeof(Sha256))), path.stem().string()};
      });
    });
  };
  return NewFile::create(path).and_then(store).map_error(naming(path));
}

}  // namespace afterimage
