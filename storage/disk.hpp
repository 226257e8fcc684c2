#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <utility>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage {

/// Owns a file descriptor. A negative one is none.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_{number} {}
  Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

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

/// What to do when a new file's path already has one.
enum class IfTaken { replace, refuse };

/// A file that appears at its path whole and synced, or not at all. Until then it is a hidden
/// `.part` file in the same folder. It is under an exclusive `flock` for as long as this lives.
class NewFile {
 public:
  [[nodiscard]] static Result<NewFile> create(std::filesystem::path path);
  NewFile(NewFile&&) noexcept = default;
  NewFile& operator=(NewFile&&) = delete;
  ~NewFile();

  /// Appends, with no buffer. A journal goes on doing so after `commit`.
  [[nodiscard]] Result<> write(ByteView bytes);
  /// For a format that goes back to fill in a header. It does not move where `write` appends.
  [[nodiscard]] Result<> write_at(std::uint64_t offset, ByteView bytes);
  [[nodiscard]] Result<> sync();
  [[nodiscard]] Result<> commit(IfTaken if_taken = IfTaken::replace);

  /// Whether it is at its path, as it may be even after a `commit` that failed.
  bool is_placed() const { return placed_; }
  /// It must be placed.
  [[nodiscard]] Result<> remove();

 private:
  NewFile(std::filesystem::path path, std::filesystem::path draft, Descriptor file);

  std::filesystem::path path_;
  std::filesystem::path draft_;
  Descriptor file_;
  bool placed_ = false;
};

/// For `map_error`: puts the path before an error's message.
inline auto naming(const std::filesystem::path& path) {
  return [path](Error error) {
    error.message = path.string() + ": " + error.message;
    return error;
  };
}

}  // namespace afterimage
