#include "api/framing.hpp"

#include <utility>

#include <fmt/format.h>

#include "slack.hpp"

namespace afterimage::api {
namespace {

auto too_long(std::size_t size, std::size_t most) {
  return fail(Errc::limit, fmt::format("a frame of {} bytes is past the limit of {}", size, most));
}

}  // namespace

Result<Bytes> frame(const Message& message) {
  const std::size_t size = message.ByteSizeLong();
  if (size > max_frame_size) {
    return too_long(size, max_frame_size);
  }
  ByteWriter out;
  out.fixed(static_cast<std::uint32_t>(size));
  out.raw(as_bytes(message.SerializeAsString()));
  return std::move(out).take();
}

void Unframer::add(ByteView bytes) {
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(taken_));
  taken_ = 0;
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  give_back_slack(bytes_);
}

Result<bool> Unframer::next(Message& message, std::size_t most) {
  constexpr std::size_t prefix = sizeof(std::uint32_t);
  const ByteView rest = ByteView{bytes_}.subspan(taken_);
  if (rest.size() < prefix) {
    return false;
  }
  const std::size_t size = ByteReader{rest}.fixed<std::uint32_t>();
  if (size > most) {
    return too_long(size, most);
  }
  if (rest.size() < prefix + size) {
    return false;
  }
  taken_ += prefix + size;
  if (!message.ParseFromArray(rest.subspan(prefix).data(), static_cast<int>(size))) {
    return fail(Errc::invalid, "a frame does not hold a message of the plugin API");
  }
  return true;
}

}  // namespace afterimage::api
