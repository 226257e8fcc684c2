#include "input.hpp"

#include <fstream>

#include "support/folder.hpp"

namespace afterimage::fuzz {

using minecraft::Version;

std::uint8_t take_byte(ByteView& input) {
  ByteReader in{input};
  const auto byte = in.fixed<std::uint8_t>();
  input = in.rest();
  return byte;
}

const Version& take_version(ByteView& input) {
  return Version::all()[take_byte(input) % Version::all().size()];
}

std::uint8_t byte_of(const Version& version) {
  return static_cast<std::uint8_t>(&version - Version::all().data());
}

std::vector<Bytes> split(ByteView input, std::string_view mark) {
  std::vector<Bytes> pieces;
  for (;;) {
    const std::size_t end = as_text(input).find(mark);
    pieces.push_back(copy_of(input.first(std::min(end, input.size()))));
    if (end == std::string_view::npos) {
      return pieces;
    }
    input = input.subspan(end + mark.size());
  }
}

Bytes join(std::span<const Bytes> pieces, std::string_view mark) {
  ByteWriter out;
  for (const Bytes& piece : pieces) {
    out.raw(as_bytes(&piece == pieces.data() ? "" : mark));
    out.raw(piece);
  }
  return out.take();
}

Bytes copy_of(ByteView bytes) {
  return {bytes.begin(), bytes.end()};
}

Seeds texts(std::initializer_list<std::string_view> lines) {
  Seeds seeds;
  for (const std::string_view line : lines) {
    seeds.push_back(copy_of(as_bytes(line)));
  }
  return seeds;
}

std::filesystem::path as_file(ByteView bytes) {
  static const testing::Folder folder;
  // Some file systems sync a file that was truncated and written again.
  std::filesystem::remove(folder / "input");
  std::ofstream file{folder / "input", std::ios::binary};
  expect((file << as_text(bytes) << std::flush).good());
  return folder / "input";
}

}  // namespace afterimage::fuzz
