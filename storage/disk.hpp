#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage {

/// Bytes that can be read at any place, by any thread.
class Source {
 public:
  virtual ~Source() = default;

  virtual std::size_t size() const = 0;
  /// Fails as corrupt if that is past the end.
  Result<Bytes> read(std::size_t offset, std::size_t count) const;

 private:
  virtual Result<> copy(std::size_t offset, std::span<std::uint8_t> out) const = 0;
};

using SourcePtr = std::shared_ptr<const Source>;

SourcePtr source_of(Bytes bytes);
/// Fails if it is not a plain file of at most `most` bytes. Errors do not name the path.
Result<SourcePtr> open_file(const std::filesystem::path& path, std::size_t most);
Result<Bytes> read_file(const std::filesystem::path& path, std::size_t most);

/// A file that appears at its path whole and synced, or not at all.
class NewFile {
 public:
  [[nodiscard]] static Result<NewFile> create(std::filesystem::path path);
  NewFile(NewFile&&) noexcept = default;
  NewFile& operator=(NewFile&&) = delete;
  ~NewFile();

  [[nodiscard]] Result<> write(ByteView bytes);
  [[nodiscard]] Result<> commit();

 private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  NewFile(std::filesystem::path path, std::filesystem::path draft, Stream stream);

  std::filesystem::path path_;
  std::filesystem::path draft_;
  Stream stream_;
};

/// For `map_error`: puts the path before an error's message.
inline auto naming(const std::filesystem::path& path) {
  return [path](Error error) {
    error.message = path.string() + ": " + error.message;
    return error;
  };
}

}  // namespace afterimage
