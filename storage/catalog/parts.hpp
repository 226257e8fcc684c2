#pragma once

// An .aimg file's ground lies outside its hash chain. So a file can be taken apart and put together
// again without its key, and keep its digest and its signature.

#include <map>

#include <afterimage/entry.hpp>
#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "digest.hpp"
#include "stored_section.hpp"

namespace afterimage::catalog {

struct Parts {
  Bytes bare;                      ///< The file, less the sizes and the bodies of its sections.
  std::map<Sha1, Bytes> sections;  ///< Each one's zstd frame, by its address. Empty for a hole.
};

/// `file` must have opened as a container, which gave `keys`. Fails if a section is damaged, so
/// that it never takes the place of a sound one.
[[nodiscard]] Result<Parts> split(ByteView file, std::span<const SectionKey> keys);

/// `parts` may be anything. A section that is lost or damaged becomes a hole, with a warning.
[[nodiscard]] Result<Exported> join(const Parts& parts);

}  // namespace afterimage::catalog
