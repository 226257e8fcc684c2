#include "minecraft/inbound/mcpr_frames.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <libdeflate.h>

#include "minecraft/frames.hpp"

namespace afterimage::minecraft::inbound {
namespace {

constexpr std::size_t header_size = 8;
constexpr std::size_t piece_size = 1 << 18;

tl::unexpected<Error> cut_short() {
  return fail(Errc::corrupt, "it ends in the middle of a frame");
}

}  // namespace

Result<std::optional<McprFrame>> McprFrames::next() {
  const auto header = take(header_size);
  if (!header) {
    return fail(header.error());
  }
  if (header->empty()) {
    return std::nullopt;
  }
  ByteReader fields{*header};
  const std::chrono::milliseconds time{fields.fixed<std::int32_t>()};
  const auto size = fields.fixed<std::int32_t>();
  if (!fields.done()) {
    return cut_short();
  }
  if (size < 0 || std::cmp_greater(size, max_packet_size)) {
    return fail(Errc::corrupt, fmt::format("a frame gives its length as {} bytes", size));
  }

  const auto packet = take(static_cast<std::size_t>(size));
  if (!packet) {
    return fail(packet.error());
  }
  if (std::ssize(*packet) < size) {
    return cut_short();
  }
  return McprFrame{time, *packet};
}

double McprFrames::progress() const {
  const std::uint64_t size = std::max({entry_.stated_size(), offset_, std::uint64_t{1}});
  return static_cast<double>(offset_) / static_cast<double>(size);
}

Result<ByteView> McprFrames::take(std::size_t size) {
  while (buffer_.size() - taken_ < size) {
    const Result<bool> more = take_piece();
    if (!more) {
      return fail(more.error());
    }
    size = *more ? size : buffer_.size();
  }
  offset_ += size;
  return ByteView{buffer_}.subspan(std::exchange(taken_, taken_ + size), size);
}

Result<bool> McprFrames::take_piece() {
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(taken_));
  taken_ = 0;

  const auto inflate = [this] {
    piece_.resize(piece_size);
    return entry_.read(piece_);
  };
  const Result<std::size_t> size = coming_.valid() ? coming_.get() : inflate();
  if (!size) {
    return fail(Errc::corrupt, "the ZIP is damaged: " + size.error().message);
  }
  if (*size == 0) {
    return false;
  }
  const ByteView piece = ByteView{piece_}.first(*size);
  crc32_ = libdeflate_crc32(crc32_, piece.data(), piece.size());
  buffer_.insert(buffer_.end(), piece.begin(), piece.end());
  coming_ = std::async(inflate);
  return true;
}

}  // namespace afterimage::minecraft::inbound
