#pragma once

#include <cstddef>

#include "bytes.hpp"

namespace afterimage {

/// For a connection's buffer, which is reused so as not to allocate. One large packet or one long
/// stall would otherwise cost its size for as long as the connection lasts.
inline void give_back_slack(Bytes& buffer) {
  constexpr std::size_t always_kept = std::size_t{256} << 10;
  if (buffer.capacity() > always_kept && buffer.size() < buffer.capacity() / 4) {
    buffer.shrink_to_fit();
  }
}

}  // namespace afterimage
