#pragma once

// Taking an input apart. Its pieces are parted by a mark and have no lengths, so a mutation that
// inserts or erases bytes in one leaves the others whole.

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "bytes.hpp"
#include "minecraft/version.hpp"
#include "target.hpp"

namespace afterimage::fuzz {

inline constexpr std::string_view piece_mark = "\xC1\xF5\xFE";

/// Zero if there is none.
std::uint8_t take_byte(ByteView& input);
const minecraft::Version& take_version(ByteView& input);
/// The byte that `take_version` takes for it.
std::uint8_t byte_of(const minecraft::Version& version);

/// At least one. Each is a copy, so that AddressSanitizer sees a read past its end.
std::vector<Bytes> split(ByteView input, std::string_view mark = piece_mark);
Bytes join(std::span<const Bytes> pieces, std::string_view mark = piece_mark);

Bytes copy_of(ByteView bytes);
Seeds texts(std::initializer_list<std::string_view> lines);

/// For a parser that wants a path. Each call overwrites the last one's file.
std::filesystem::path as_file(ByteView bytes);

}  // namespace afterimage::fuzz
