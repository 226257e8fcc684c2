#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include <afterimage/result.hpp>

struct zip;
struct zip_file;

namespace afterimage::minecraft::inbound {

/// One file of a ZIP, inflated as it is read. Its archive must outlive it.
class ArchiveEntry {
 public:
  /// Gives how many bytes it read, which is zero only at the end.
  Result<std::size_t> read(std::span<std::uint8_t> into);
  /// What the archive claims, so never a reason to allocate.
  std::uint64_t stated_size() const { return stated_size_; }

 private:
  friend class Archive;

  struct Close {
    void operator()(zip_file* file) const;
  };

  ArchiveEntry(zip_file* file, std::uint64_t size) : file_{file}, stated_size_{size} {}

  std::unique_ptr<zip_file, Close> file_;
  std::uint64_t stated_size_;
};

/// A ZIP that is open for reading. Its errors do not name its path.
class Archive {
 public:
  static Result<Archive> open(const std::filesystem::path& path);

  bool has(const char* name) const;
  Result<ArchiveEntry> entry(const char* name) const;
  /// A whole file. Fails if it is longer than `most` bytes.
  Result<std::string> text(const char* name, std::size_t most) const;

 private:
  struct Close {
    void operator()(zip* archive) const;
  };

  explicit Archive(zip* archive) : zip_{archive} {}

  std::unique_ptr<zip, Close> zip_;
};

}  // namespace afterimage::minecraft::inbound
