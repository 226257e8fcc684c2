#include "journal_file.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "container.hpp"
#include "payloads.hpp"
#include "tables.hpp"

namespace afterimage {
namespace {

/// Writes all that comes before a journal's header.
ChainWriter start_chain(ByteWriter& out, Key key) {
  const Bytes seed = file_preamble(key);
  out.raw(seed);
  out.fixed<std::uint32_t>(0);  // The ground is not known yet, so it comes in records.
  return {out, seed, key};
}

Identity random_identity() {
  std::random_device random;
  Identity identity{};
  std::ranges::generate(identity, [&] { return static_cast<std::uint8_t>(random()); });
  return identity;
}

}  // namespace

JournalFile::JournalFile(std::filesystem::path path, Key key, const Tapped& recording)
    : path_{std::move(path)},
      key_{key},
      max_bytes_{recording.max_bytes},
      chain_{start_chain(unwritten_, key)} {
  chain_.append(RecordType::header,
                encode_header({recording.header, recording.tick_rate, false}, random_identity()));
}

Result<> JournalFile::append(std::span<const Instalment> instalments) {
  Result<> result;
  if (!file_) {
    result = NewFile::create(path_).map([&](NewFile&& file) { file_.emplace(std::move(file)); });
  }
  for (const Instalment& instalment : instalments) {
    result = result.and_then([&] {
      add_records(instalment);
      return write_records();
    });
  }
  result = result.and_then([&] { return file_->sync(); });
  if (!is_placed()) {
    file_.reset();
  }
  return result.map_error(naming(path_));
}

void JournalFile::add_records(const Instalment& instalment) {
  Update update{.first_name = names_.all().size(),
                .first_section = section_count_,
                .names = instalment.names,
                .actors = instalment.actors,
                .scenes = instalment.scenes,
                .dropped = instalment.dropped};
  for (const std::string& name : instalment.names) {
    names_.id_of(name);
  }
  for (const auto& [index, actor] : instalment.actors) {
    actor_count_ = std::max(actor_count_, static_cast<std::size_t>(index) + 1);
  }
  update.actor_count = actor_count_;

  for (const SectionPtr& section : instalment.sections) {
    ByteWriter payload;
    payload.varint(section_count_++);
    update.sections.push_back(write_section_entry(payload, *section, compressor_));
    chain_.append(RecordType::ground, payload.view());
  }
  if (!instalment.changes.empty()) {
    chain_.append(RecordType::block_changes,
                  compressor_.compress_columns(encode(instalment.changes)));
  }
  for (const Segment& segment : instalment.segments) {
    chain_.append(RecordType::segment,
                  segment_payload(segment.range, encode(segment, names_), compressor_));
    update.census.add(segment, names_);
  }

  const Bytes columns = encode_update(update);
  update_bytes_ += columns.size();
  chain_.append(RecordType::update, compressor_.compress_columns(columns));
}

Result<> JournalFile::write_records() {
  const Bytes records = unwritten_.take();
  bytes_ += records.size();
  if (bytes_ > max_bytes_ || update_bytes_ > max_update_bytes) {
    return fail(Errc::limit, "the journal reached its limit of size");
  }
  return file_->write(records).and_then(
      [&] { return file_->is_placed() ? Result<>{} : file_->commit(IfTaken::refuse); });
}

bool JournalFile::full() const {
  return bytes_ >= max_bytes_ - max_bytes_ / 8 || update_bytes_ >= max_update_bytes / 2;
}

Result<Receipt> JournalFile::finish(const Replay& replay) {
  return save_container(replay, path_, key_, {}, is_placed() ? IfTaken::replace : IfTaken::refuse);
}

Result<> JournalFile::remove() {
  return is_placed() ? file_->remove().map_error(naming(path_)) : Result<>{};
}

}  // namespace afterimage
