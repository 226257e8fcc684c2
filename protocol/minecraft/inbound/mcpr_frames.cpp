#include "minecraft/inbound/mcpr_frames.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <libdeflate.h>

namespace afterimage::minecraft::inbound {
namespace {

constexpr std::size_t header_size = 8;
constexpr std::size_t read_size = 1 << 16;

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
  if (size < 0 || size > max_packet_size) {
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
    buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(taken_));
    taken_ = 0;
    const std::size_t held = buffer_.size();
    buffer_.resize(held + read_size);
    const auto added = entry_.read(std::span{buffer_}.subspan(held));
    if (!added) {
      return fail(Errc::corrupt, "the ZIP is damaged: " + added.error().message);
    }
    buffer_.resize(held + *added);
    if (*added == 0) {
      size = held;
    } else {
      crc32_ = libdeflate_crc32(crc32_, &buffer_[held], *added);
    }
  }
  offset_ += size;
  return ByteView{buffer_}.subspan(std::exchange(taken_, taken_ + size), size);
}

}  // namespace afterimage::minecraft::inbound
