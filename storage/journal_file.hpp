#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>

#include <afterimage/file.hpp>

#include "chain.hpp"
#include "compression.hpp"
#include "disk.hpp"
#include "name_table.hpp"
#include "tap.hpp"

namespace afterimage {

/// One journal on the disk, locked for as long as this lives. Errors name its path.
class JournalFile {
 public:
  /// Writes nothing yet. `key` must outlive it.
  JournalFile(std::filesystem::path path, Key key, const Tapped& recording);
  JournalFile(const JournalFile&) = delete;
  JournalFile& operator=(const JournalFile&) = delete;
  ~JournalFile() = default;

  /// Writes each, then syncs. After a failure the file may end in a torn record, and nothing more
  /// may be appended.
  [[nodiscard]] Result<> append(std::span<const Instalment> instalments);
  /// Whether it is so near its size limit that the recording should end.
  bool full() const;

  /// Puts the finished file in the journal's place.
  [[nodiscard]] Result<Receipt> finish(const Replay& replay);
  [[nodiscard]] Result<> remove();

 private:
  void add_records(const Instalment& instalment);
  Result<> write_records();
  bool is_placed() const { return file_ && file_->is_placed(); }

  std::filesystem::path path_;
  Key key_;
  std::size_t max_bytes_;
  std::optional<NewFile> file_;

  ByteWriter unwritten_;
  ChainWriter chain_;
  Compressor compressor_;

  NameTable names_;
  std::size_t actor_count_ = 0;
  std::size_t section_count_ = 0;
  std::size_t bytes_ = 0;
  std::size_t update_bytes_ = 0;
};

}  // namespace afterimage
