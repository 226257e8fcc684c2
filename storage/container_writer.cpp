#include <algorithm>
#include <utility>
#include <vector>

#include "chain.hpp"
#include "compression.hpp"
#include "container.hpp"
#include "limits.hpp"
#include "payloads.hpp"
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
    const Bytes seed = file_preamble(key);
    out_.raw(seed);
    return write_ground()
        .and_then([&] { return gather_records(); })
        .and_then([&]() -> Result<Bytes> {
          write_chain({out_, seed, key});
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
      const std::size_t start = bodies.size();
      keys_.push_back(write_section_entry(bodies, **section, compressor_));
      out_.fixed(static_cast<std::uint32_t>(bodies.size() - start - sizeof(Sha256)));
      note_progress();
    }
    out_.raw(bodies.view());
    return {};
  }

  Result<> gather_records() {
    const Contents& contents = reel_->contents();
    ByteWriter index;
    const auto append = [&](RecordType type, Bytes payload) {
      index.fixed(static_cast<std::uint8_t>(type));
      index.varint(payload.size());
      records_.emplace_back(type, std::move(payload));
    };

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
      append(RecordType::segment, segment_payload(contents.segments[i], *columns, compressor_));
      index.varint(static_cast<std::uint64_t>(contents.segments[i].ticks));
      note_progress();
    }

    ByteWriter end;
    end.fixed(static_cast<std::uint32_t>(index.size()));
    records_.emplace_back(RecordType::index, index.take());
    records_.emplace_back(RecordType::end, end.take());
    return {};
  }

  /// It is drawn from the records, so that the same recording always gives the same file.
  Identity identity() const {
    ByteWriter hashes;
    for (const auto& [type, payload] : records_) {
      hashes.raw(sha256(payload));
    }
    Identity identity{};
    std::copy_n(sha256(hashes.view()).begin(), identity.size(), identity.begin());
    return identity;
  }

  void write_chain(ChainWriter chain) {
    const Contents& contents = reel_->contents();
    chain.append(RecordType::header,
                 encode_header({contents.header, contents.tick_rate, true}, identity()));
    for (auto& [type, payload] : records_) {
      chain.append(type, std::exchange(payload, {}));
    }
  }

  const Reel* reel_;
  const Progress* progress_;
  std::size_t pieces_done_ = 0;
  Compressor compressor_;
  std::vector<SectionKey> keys_;
  std::vector<std::pair<RecordType, Bytes>> records_;
  ByteWriter out_;
};

}  // namespace

Result<Bytes> write_container(const Replay& replay, Key key, const Progress& progress) {
  return ContainerWriter{Reel::of(replay), progress}.write(key);
}

Result<Receipt> save_container(const Replay& replay, const std::filesystem::path& path, Key key,
                               const Progress& progress, IfTaken if_taken) {
  const auto store = [&](NewFile&& file) {
    return write_container(replay, key, progress).and_then([&](const Bytes& bytes) {
      return file.write(bytes).and_then([&] { return file.commit(if_taken); }).map([&] {
        return Receipt{replay.first_tick(), replay.last_tick(),
                       to_hex(ByteView{bytes}.last(sizeof(Sha256))), path.stem().string()};
      });
    });
  };
  return NewFile::create(path).and_then(store).map_error(naming(path));
}

}  // namespace afterimage
