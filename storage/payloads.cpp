#include "payloads.hpp"

#include <algorithm>

#include "columns.hpp"
#include "container.hpp"
#include "limits.hpp"

namespace afterimage {

Bytes file_preamble(Key key) {
  ByteWriter out;
  out.raw(file_signature);
  out.fixed(file_format);
  out.fixed<std::uint8_t>(key.empty() ? 0 : 1);
  return out.take();
}

SectionKey write_section_entry(ByteWriter& out, const Section& section, Compressor& compressor) {
  const Bytes canonical = canonical_bytes(section);
  const Bytes frame = compressor.compress(canonical);
  out.raw(frame);
  out.raw(sha256(frame));
  return SectionKey::of(canonical);
}

Result<SectionPtr> read_section_entry(ByteView entry, const SectionKey& key) {
  // The key vouches for the blocks. The hash catches a changed bit that zstd would ignore.
  const ByteView frame = entry.first(entry.size() - std::min(entry.size(), sizeof(Sha256)));
  const bool intact = same_digest(sha256(frame), entry.subspan(frame.size()));
  return read_section(intact ? frame : ByteView{}, key);
}

Bytes segment_payload(TickRange range, ByteView columns, Compressor& compressor) {
  ByteWriter out;
  out.zigzag(range.first.count);
  out.varint(static_cast<std::uint64_t>(range.ticks));
  out.raw(compressor.compress_columns(columns, Effort::quick));
  return out.take();
}

TickRange read_segment_range(ByteReader& in) {
  const TickRange range{{read_within(in, max_tick + 1)},
                        static_cast<std::int64_t>(in.at_most(Segment::max_frames))};
  in.require(range.ticks > 0);
  return range;
}

}  // namespace afterimage
