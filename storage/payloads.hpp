#pragma once

// The pieces that finished files and journals have in common.

#include <afterimage/file.hpp>

#include "bytes.hpp"
#include "compression.hpp"
#include "segment.hpp"
#include "stored_section.hpp"

namespace afterimage {

/// The first bytes of a file, which are also the seed of its chain.
Bytes file_preamble(Key key);

/// Writes a section's frame, and then the frame's hash.
SectionKey write_section_entry(ByteWriter& out, const Section& section, Compressor& compressor);
/// `entry` may be anything. Fails unless it holds the section that `key` names.
Result<SectionPtr> read_section_entry(ByteView entry, const SectionKey& key);

Bytes segment_payload(TickRange range, ByteView columns, Compressor& compressor);
/// Reads the start of a segment's payload, and leaves its frame.
TickRange read_segment_range(ByteReader& in);

}  // namespace afterimage
