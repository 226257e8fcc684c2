#pragma once

// The records that describe a recording: its header, and its tables.

#include <span>
#include <vector>

#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "reel.hpp"
#include "stored_section.hpp"

namespace afterimage {

Bytes encode_header(const Contents& contents);
/// Fills in the header and the tick rate. `bytes` may be anything.
Result<> decode_header(ByteView bytes, Contents& contents);

Bytes encode_tables(const Contents& contents, std::span<const SectionKey> sections);
/// Fills in all the rest but the segments, and gives the keys of the sections.
Result<std::vector<SectionKey>> decode_tables(ByteView bytes, Contents& contents);

}  // namespace afterimage
