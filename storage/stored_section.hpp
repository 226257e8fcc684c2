#pragma once

#include <cstddef>

#include <afterimage/result.hpp>
#include <afterimage/section.hpp>

#include "bytes.hpp"
#include "digest.hpp"

namespace afterimage {

/// How a recording names a section. Both are hashes of its canonical bytes.
struct SectionKey {
  Sha1 address{};
  Sha256 proof{};  ///< SHA-1 can be made to collide, so it only says where to look.

  static SectionKey of(ByteView canonical) { return {sha1(canonical), sha256(canonical)}; }

  friend bool operator==(const SectionKey&, const SectionKey&) = default;
};

/// Equal sections have equal bytes.
Bytes canonical_bytes(const Section& section);

/// `compressed` may be anything. Fails unless it holds the section that `key` names.
Result<SectionPtr> read_section(ByteView compressed, const SectionKey& key);

}  // namespace afterimage
