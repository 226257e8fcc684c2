#include "catalog/parts.hpp"

#include <fmt/format.h>

#include "container.hpp"
#include "limits.hpp"

namespace afterimage::catalog {
namespace {

/// The signature, the format, whether it is signed, and the number of sections.
constexpr std::size_t head_size = file_signature.size() + 2 + 1 + 4;

Bytes with_ground(ByteView bare, std::span<const ByteView> frames) {
  ByteWriter out;
  out.raw(bare.first(head_size));
  for (const ByteView frame : frames) {
    out.fixed(static_cast<std::uint32_t>(frame.size()));
  }
  for (const ByteView frame : frames) {
    out.raw(frame);
    out.raw(sha256(frame));
  }
  out.raw(bare.subspan(head_size));
  return out.take();
}

/// A file that is all holes still opens, and lists what belongs in them.
Result<std::vector<SectionKey>> keys_of(ByteView bare) {
  ByteReader in{bare};
  in.raw(head_size - 4);
  const auto count = in.fixed<std::uint32_t>();
  if (!in.require(count <= max_ground_sections)) {
    return fail(Errc::corrupt, "the start of the file is damaged");
  }
  return open_container(source_of(with_ground(bare, std::vector<ByteView>(count))), {})
      .map([](Container&& container) { return std::move(container.sections); });
}

}  // namespace

Result<Parts> split(ByteView file, std::span<const SectionKey> keys) {
  Parts parts;
  ByteReader in{file};
  ByteWriter bare;
  bare.raw(in.raw(head_size));
  ByteReader sizes{in.raw(4 * keys.size())};
  for (const SectionKey& key : keys) {
    const ByteView frame = in.raw(sizes.fixed<std::uint32_t>());
    if (!same_digest(sha256(frame), in.raw(sizeof(Sha256))) ||
        (!frame.empty() && !read_section(frame, key))) {
      return fail(Errc::corrupt, "section " + to_hex(key.address) + " was edited or damaged");
    }
    parts.sections.try_emplace(key.address, frame.begin(), frame.end());
  }
  bare.raw(in.rest());
  parts.bare = bare.take();
  return parts;
}

Result<Exported> join(const Parts& parts) {
  return keys_of(parts.bare).map([&](const std::vector<SectionKey>& keys) {
    Exported file;
    std::vector<ByteView> frames;
    for (const SectionKey& key : keys) {
      const auto found = parts.sections.find(key.address);
      const bool is_lost = found == parts.sections.end();
      if (!is_lost && read_section(found->second, key)) {
        frames.emplace_back(found->second);
      } else {
        frames.emplace_back();
        file.warnings.push_back(fmt::format("section {} is {}, and leaves a hole in the ground",
                                            to_hex(key.address), is_lost ? "lost" : "damaged"));
      }
    }
    file.bytes = with_ground(parts.bare, frames);
    return file;
  });
}

}  // namespace afterimage::catalog
