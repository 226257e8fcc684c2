#include "stored_section.hpp"

#include <array>
#include <string>
#include <vector>

#include "compression.hpp"
#include "limits.hpp"

namespace afterimage {
namespace {

constexpr std::size_t max_canonical_size = Section::volume * (max_name_size + 5);

/// Cells are stored as planes of bytes, the low one first.
int planes_for(std::size_t palette_size) {
  return (palette_size > 1 ? 1 : 0) + (palette_size > 256 ? 1 : 0);
}

}  // namespace

Bytes canonical_bytes(const Section& section) {
  ByteWriter out;
  out.varint(section.palette().size());
  for (const std::string& block : section.palette()) {
    out.text(block);
  }
  for (int plane = 0; plane < planes_for(section.palette().size()); ++plane) {
    for (std::size_t cell = 0; cell < Section::volume; ++cell) {
      out.fixed(static_cast<std::uint8_t>(section.palette_index(cell) >> (8 * plane)));
    }
  }
  return out.take();
}

Result<SectionPtr> read_section(ByteView compressed, const SectionKey& key) {
  const Result<Bytes> bytes = decompress(compressed, max_canonical_size);
  ByteReader in{bytes ? ByteView{*bytes} : ByteView{}};
  in.require(SectionKey::of(in.rest()) == key);

  std::vector<std::string> palette(in.at_most(Section::volume));
  for (std::string& block : palette) {
    block = in.text();
  }
  std::array<std::uint16_t, Section::volume> cells{};
  for (int plane = 0; plane < planes_for(palette.size()); ++plane) {
    const ByteView part = in.raw(cells.size());
    for (std::size_t cell = 0; cell < part.size(); ++cell) {
      cells[cell] |= static_cast<std::uint16_t>(part[cell] << (8 * plane));
    }
  }

  if (Result<SectionPtr> section = Section::make(palette, cells); section && in.done()) {
    return section;
  }
  return fail(Errc::corrupt, "section " + to_hex(key.address) + " was edited or damaged");
}

}  // namespace afterimage
