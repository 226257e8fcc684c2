#include "minecraft/frames.hpp"

#include <bit>
#include <new>
#include <unordered_map>

#include <fmt/core.h>
#include <libdeflate.h>

#include "minecraft/wire.hpp"
#include "slack.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::size_t max_length_bytes = 3;

/// A chunk is larger than this for its light alone.
constexpr std::size_t least_to_remember = std::size_t{16} << 10;
constexpr std::size_t most_remembered = std::size_t{4} << 20;

std::size_t varint_size(std::size_t value) {
  return (static_cast<std::size_t>(std::bit_width(value | 1)) + 6) / 7;
}

void append_varint(Bytes& out, std::size_t value) {
  for (; value >= 0x80; value >>= 7) {
    out.push_back(static_cast<std::uint8_t>(value | 0x80));
  }
  out.push_back(static_cast<std::uint8_t>(value));
}

auto too_large(std::string_view what, std::size_t size, std::size_t most) {
  return fail(Errc::limit,
              fmt::format("a {} of {} bytes is over the limit of {}", what, size, most));
}

}  // namespace

struct Zlib::State {
  template <class T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  explicit State(int level)
      : compressor{libdeflate_alloc_compressor(level), libdeflate_free_compressor},
        decompressor{libdeflate_alloc_decompressor(), libdeflate_free_decompressor} {
    // This is the allocator failing, by way of a C library.
    if (!compressor || !decompressor) {
      throw std::bad_alloc{};
    }
  }

  void remember(std::uint32_t crc, ByteView result) {
    remembered_size += result.size();
    if (remembered_size > most_remembered) {
      remembered.clear();
      remembered_size = result.size();
    }
    remembered[crc].assign(result.begin(), result.end());
  }

  Owned<libdeflate_compressor> compressor;
  Owned<libdeflate_decompressor> decompressor;
  Bytes scratch;
  std::unordered_map<std::uint32_t, Bytes> remembered;  ///< By the CRC of what they inflate to.
  std::size_t remembered_size = 0;
};

Zlib::Zlib(int level) : state_{std::make_unique<State>(std::clamp(level, 1, 12))} {}

Zlib::~Zlib() = default;

ByteView Zlib::deflate(ByteView bytes) {
  libdeflate_compressor* compressor = state_->compressor.get();
  Bytes& out = state_->scratch;
  out.resize(std::max(out.size(), libdeflate_zlib_compress_bound(compressor, bytes.size())));
  return ByteView{out}.first(
      libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), out.data(), out.size()));
}

ByteView Zlib::deflate_or_recall(ByteView bytes) {
  if (bytes.size() < least_to_remember) {
    return deflate(bytes);
  }
  const std::uint32_t crc = libdeflate_crc32(0, bytes.data(), bytes.size());
  if (const auto known = state_->remembered.find(crc); known != state_->remembered.end()) {
    // Different bytes can have one CRC, and inflating is many times quicker than deflating.
    state_->scratch.resize(std::max(state_->scratch.size(), bytes.size()));
    const auto inflated = std::span{state_->scratch}.first(bytes.size());
    if (inflate(known->second, inflated) && as_text(inflated) == as_text(bytes)) {
      return known->second;
    }
  }
  const ByteView deflated = deflate(bytes);
  state_->remember(crc, deflated);
  return deflated;
}

bool Zlib::inflate(ByteView deflated, std::span<std::uint8_t> out) {
  std::size_t used = 0;
  const libdeflate_result result =
      libdeflate_zlib_decompress_ex(state_->decompressor.get(), deflated.data(), deflated.size(),
                                    out.data(), out.size(), &used, nullptr);
  return result == LIBDEFLATE_SUCCESS && used == deflated.size();
}

void FrameReader::append(ByteView bytes) {
  stream_.erase(stream_.begin(), stream_.begin() + static_cast<std::ptrdiff_t>(taken_));
  taken_ = frame_size_ = 0;
  stream_.insert(stream_.end(), bytes.begin(), bytes.end());
  give_back_slack(stream_);
}

Result<std::optional<ByteView>> FrameReader::next() {
  Result<std::optional<ByteView>> packet = take();
  if (!packet || !*packet) {
    inflated_.clear();
    give_back_slack(inflated_);
  }
  return packet;
}

Result<std::optional<ByteView>> FrameReader::take() {
  const ByteView waiting = rest();
  ByteReader prefix{waiting.first(std::min(waiting.size(), max_length_bytes))};
  const std::size_t prefix_room = prefix.rest().size();
  const std::size_t size = prefix.varint();
  if (!prefix.ok()) {
    if (prefix_room < max_length_bytes) {
      return std::nullopt;
    }
    return fail(Errc::limit, fmt::format("a frame is over the limit of {} bytes", max_frame_size));
  }
  // Refused before it arrives, so that a peer cannot make us hold it.
  if (size > most_) {
    return too_large("frame", size, most_);
  }

  const std::size_t start = prefix_room - prefix.rest().size();
  if (waiting.size() < start + size) {
    return std::nullopt;
  }
  const ByteView frame = waiting.subspan(start, size);
  const Result<ByteView> packet = compressed_ ? unpack(frame) : frame;
  if (!packet) {
    return fail(packet.error());
  }
  if (packet->empty()) {
    return fail(Errc::invalid, "a frame has no packet in it");
  }
  frame_size_ = start + size;
  taken_ += frame_size_;
  return *packet;
}

Result<ByteView> FrameReader::unpack(ByteView frame) {
  PacketReader in{frame};
  const std::size_t size = static_cast<std::uint32_t>(in.varint());
  if (size == 0) {
    return in.rest();
  }
  if (size > most_) {
    return too_large("packet", size, most_);
  }
  inflated_.resize(size);
  if (!zlib_->inflate(in.rest(), inflated_)) {
    return fail(Errc::invalid, fmt::format("a packet does not inflate to its {} bytes", size));
  }
  return inflated_;
}

void FrameWriter::clear() {
  stream_.clear();
  give_back_slack(stream_);
}

Result<> FrameWriter::write(ByteView packet) {
  if (packet.empty()) {
    return fail(Errc::invalid, "a packet has no id");
  }
  if (packet.size() > max_packet_size) {
    return too_large("packet", packet.size(), max_packet_size);
  }

  const bool deflated = threshold_ && packet.size() >= *threshold_;
  const ByteView body = deflated ? zlib_->deflate_or_recall(packet) : packet;
  const std::size_t inflated_size = deflated ? packet.size() : 0;
  const std::size_t size = (threshold_ ? varint_size(inflated_size) : 0) + body.size();
  if (size > max_frame_size) {
    return too_large("frame", size, max_frame_size);
  }

  append_varint(stream_, size);
  if (threshold_) {
    append_varint(stream_, inflated_size);
  }
  stream_.insert(stream_.end(), body.begin(), body.end());
  return {};
}

}  // namespace afterimage::minecraft
