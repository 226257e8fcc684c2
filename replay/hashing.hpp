#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include <afterimage/model.hpp>
#include <afterimage/section.hpp>

#include "bytes.hpp"

namespace afterimage {

/// Hashes the model's keys for unordered containers.
struct Hash {
  static std::size_t mix(std::size_t seed, std::uint64_t value) {
    const std::uint64_t product = (seed ^ value) * 0x9E37'79B9'7F4A'7C15;
    return product ^ product >> 32;
  }

  std::size_t operator()(const Uuid& uuid) const {
    return std::hash<std::string_view>{}(as_text(uuid.bytes));
  }

  std::size_t operator()(BlockPos at) const {
    std::size_t seed = 0;
    for (const std::int64_t coordinate : {at.x, at.y, at.z}) {
      seed = mix(seed, static_cast<std::uint64_t>(coordinate));
    }
    return seed;
  }

  std::size_t operator()(SectionPos at) const { return (*this)(BlockPos{at.x, at.y, at.z}); }
};

}  // namespace afterimage
