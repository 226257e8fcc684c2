#pragma once

// Packets to and from a stream of bytes: a length before each, and zlib once it is switched on.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage::minecraft {

inline constexpr std::size_t max_frame_size = (std::size_t{1} << 21) - 1;
inline constexpr std::size_t max_packet_size = std::size_t{8} << 20;

/// The working memory of zlib, which is too large to give to each connection. All the readers and
/// writers of one thread share one, and it must outlive them.
class Zlib {
 public:
  /// `level` is kept within 1 (fastest) to 12 (smallest).
  explicit Zlib(int level = 1);
  Zlib(const Zlib&) = delete;
  Zlib& operator=(const Zlib&) = delete;
  ~Zlib();

  /// The view lasts until the next call.
  ByteView deflate(ByteView bytes);
  /// The same, but it keeps 4 MiB of its large results, since all who watch one recording are sent
  /// the same chunks.
  ByteView deflate_or_recall(ByteView bytes);
  /// Whether `deflated` is one whole stream, of exactly as many bytes as `out` has room for.
  [[nodiscard]] bool inflate(ByteView deflated, std::span<std::uint8_t> out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Finds the packets in a stream, however it was split. Take them all after each `append`, and it
/// holds no more than that and one frame.
class FrameReader {
 public:
  explicit FrameReader(Zlib& zlib, std::size_t most = max_packet_size) : zlib_{&zlib} {
    limit(most);
  }

  /// From the next packet on, refuses any that is larger than `most`, framed or inflated. The
  /// protocol's own limits still hold.
  void limit(std::size_t most) { most_ = std::min(most, max_packet_size); }
  /// Frames are in the compressed form from the next packet on, even if it is already appended.
  void start_compression() { compressed_ = true; }

  void append(ByteView bytes);

  /// The next packet, which is its id and fields, or nothing until more is appended. The view lasts
  /// until the next `next` or `append`. An error ends the stream: each later call repeats it.
  [[nodiscard]] Result<std::optional<ByteView>> next();
  /// The packet that `next` last gave, as it came: with its length, and not inflated.
  ByteView frame() const { return ByteView{stream_}.first(taken_).last(frame_size_); }
  /// What was appended and has not been given out.
  ByteView rest() const { return ByteView{stream_}.subspan(taken_); }

 private:
  Result<std::optional<ByteView>> take();
  Result<ByteView> unpack(ByteView frame);

  Zlib* zlib_;
  std::size_t most_ = 0;
  bool compressed_ = false;
  Bytes stream_;
  std::size_t taken_ = 0;  // The bytes at the front of `stream_` that were already given out.
  std::size_t frame_size_ = 0;
  Bytes inflated_;
};

/// Gathers frames for one write to a socket. It allocates only to grow.
class FrameWriter {
 public:
  explicit FrameWriter(Zlib& zlib) : zlib_{&zlib} {}

  /// Frames are in the compressed form from the next packet on, and packets of `threshold` bytes or
  /// more are deflated.
  void start_compression(std::size_t threshold) { threshold_ = threshold; }

  /// `packet` is an id and fields. Fails, adding nothing, if it is empty or too large for a frame.
  [[nodiscard]] Result<> write(ByteView packet);
  /// Bytes that are framed already.
  void forward(ByteView frames) { stream_.insert(stream_.end(), frames.begin(), frames.end()); }

  ByteView view() const { return stream_; }
  std::size_t size() const { return stream_.size(); }
  /// Keeps the memory, unless that is much.
  void clear();

 private:
  Zlib* zlib_;
  std::optional<std::size_t> threshold_;
  Bytes stream_;
};

}  // namespace afterimage::minecraft
