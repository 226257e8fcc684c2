#pragma once

// The plugin API's frames: a 4-byte big-endian length, and then one message of afterimage.proto.

#include <cstddef>
#include <cstdint>

#include <google/protobuf/message_lite.h>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage::api {

inline constexpr std::uint32_t version = 1;
inline constexpr std::size_t max_frame_size = std::size_t{4} << 20;

using Message = google::protobuf::MessageLite;

/// Fails if the message is too long for one.
Result<Bytes> frame(const Message& message);

/// Gathers a stream into messages.
class Unframer {
 public:
  void add(ByteView bytes);

  /// False until a whole frame has come. One of more than `most` bytes fails as soon as its length
  /// is known. After a failure the stream is of no more use.
  Result<bool> next(Message& message, std::size_t most = max_frame_size);

 private:
  Bytes bytes_;
  std::size_t taken_ = 0;
};

}  // namespace afterimage::api
