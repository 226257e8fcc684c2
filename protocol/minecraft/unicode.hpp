#pragma once

// The protocol's two encodings: UTF-8 in strings, and Java's modified UTF-8 in NBT. Java measures
// both in UTF-16 units.

#include <cstddef>
#include <string>
#include <string_view>

namespace afterimage::minecraft {

/// `text` with U+FFFD for each byte that is not UTF-8, cut between characters at `most_units`.
std::string valid_utf8(std::string_view text, std::size_t most_units = std::string_view::npos);

/// The length of `valid_utf8(text)` in UTF-16 units.
std::size_t utf16_length(std::string_view text);

/// The longest start of valid UTF-8 that has at most `most_bytes` and ends between characters.
std::string_view whole_characters(std::string_view utf8, std::size_t most_bytes);

/// `valid_utf8(text)` in modified UTF-8, cut between characters at `most_bytes`.
std::string to_modified_utf8(std::string_view text, std::size_t most_bytes);

/// Valid UTF-8, with U+FFFD for a stray byte or half a surrogate pair.
std::string from_modified_utf8(std::string_view text);

}  // namespace afterimage::minecraft
