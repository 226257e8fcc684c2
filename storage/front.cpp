#include "front.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "container.hpp"
#include "limits.hpp"

namespace afterimage {
namespace {

constexpr std::size_t preamble_size = file_signature.size() + 3;

/// Gives whether the file is signed.
Result<bool> check_preamble(ByteView preamble, Key key) {
  ByteReader in{preamble};
  const bool is_ours = std::ranges::equal(in.raw(file_signature.size()), file_signature);
  const auto format = in.fixed<std::uint16_t>();
  const bool is_signed = in.at_most(1) == 1;
  if (is_ours && format > file_format) {
    return fail(Errc::unsupported,
                fmt::format("it is in format {}, and this Afterimage reads up to format {}", format,
                            file_format));
  }
  if (!is_ours || format == 0 || !in.ok()) {
    return fail(Errc::corrupt, "it is not an .aimg recording, or its start is damaged");
  }
  if (!is_signed && !key.empty()) {
    return fail(Errc::corrupt, "a key was given, but the file is not signed");
  }
  return is_signed;
}

/// Gives the end of the ground area.
Result<std::size_t> read_ground(const Source& source, std::vector<Layout::Section>& sections) {
  constexpr std::size_t sizes_offset = preamble_size + 4;
  return source.read(preamble_size, 4)
      .and_then([&](const Bytes& bytes) {
        const std::size_t count = ByteReader{bytes}.fixed<std::uint32_t>();
        return source.read(sizes_offset, 4 * std::min(count, max_ground_sections + 1));
      })
      .map([&](const Bytes& sizes) {
        std::size_t offset = sizes_offset + sizes.size();
        for (ByteReader in{sizes}; !in.done(); offset += sections.back().size) {
          sections.push_back({offset, in.fixed<std::uint32_t>() + sizeof(Sha256)});
        }
        return offset;
      });
}

Result<Front> read_after(const SourcePtr& source, ByteView preamble, Front front,
                         IfAstray if_astray) {
  Result<std::size_t> start = read_ground(*source, front.sections).and_then([&](std::size_t end) {
    return front.chain.check_start(end, preamble).map([end] { return end; });
  });
  if (!start && if_astray == IfAstray::search) {
    if (const std::optional<std::size_t> found = front.chain.find_start(preamble)) {
      start = *found;
    }
  }
  return start.and_then([&](std::size_t link) { return front.chain.peek(link + sizeof(Sha256)); })
      .and_then([&](RecordPlace place) {
        front.end = place.end();
        return front.chain.read_header(place);
      })
      .and_then(decode_header)
      .map([&](StoredHeader&& header) {
        front.header = std::move(header);
        return std::move(front);
      });
}

}  // namespace

Result<Front> read_front(const SourcePtr& source, Key key, IfAstray if_astray) {
  return source->read(0, std::min(preamble_size, source->size()))
      .and_then([&](const Bytes& preamble) {
        return check_preamble(preamble, key).and_then([&](bool is_signed) {
          return read_after(source, preamble, {{source, is_signed, key}, is_signed}, if_astray);
        });
      });
}

}  // namespace afterimage
