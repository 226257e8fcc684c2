#include "minecraft/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

namespace afterimage::minecraft {
namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr char32_t high_surrogates = 0xD800;
constexpr char32_t low_surrogates = 0xDC00;
constexpr char32_t supplementary = 0x10000;  // The first character that needs a surrogate pair.
constexpr char32_t last_character = 0x10FFFF;
constexpr std::string_view modified_nul = "\xC0\x80";

bool is_high(char32_t c) {
  return (c & ~0x3FFU) == high_surrogates;
}

bool is_low(char32_t c) {
  return (c & ~0x3FFU) == low_surrogates;
}

bool is_continuation(char byte) {
  return (static_cast<std::uint8_t>(byte) & 0xC0) == 0x80;
}

std::size_t units_of(char32_t c) {
  return c < supplementary ? 1 : 2;
}

std::size_t bytes_of(char32_t c) {
  constexpr std::array<char32_t, 3> starts{0x80, 0x800, supplementary};
  return 1 + static_cast<std::size_t>(std::ranges::upper_bound(starts, c) - starts.begin());
}

/// The number that `text` starts with, if it is in its shortest form. It may be a surrogate.
std::optional<char32_t> first_number(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) {
    return lead;
  }
  if (size == 1 || size > 4 || size > text.size()) {
    return std::nullopt;
  }
  char32_t c = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!is_continuation(byte)) {
      return std::nullopt;
    }
    c = c << 6 | (static_cast<std::uint8_t>(byte) & 0x3FU);
  }
  return bytes_of(c) == size && c <= last_character ? std::optional{c} : std::nullopt;
}

char32_t take_number(std::string_view& text) {
  const auto c = first_number(text);
  text.remove_prefix(c ? bytes_of(*c) : 1);
  return c.value_or(replacement);
}

char32_t take_character(std::string_view& text) {
  const char32_t c = take_number(text);
  return is_high(c) || is_low(c) ? replacement : c;
}

char32_t take_modified_character(std::string_view& text) {
  if (text.starts_with(modified_nul)) {
    text.remove_prefix(modified_nul.size());
    return 0;
  }
  const char32_t c = take_number(text);
  if (is_high(c) && !text.empty() && is_low(first_number(text).value_or(0))) {
    return supplementary + ((c - high_surrogates) << 10 | (take_number(text) - low_surrogates));
  }
  return is_high(c) || is_low(c) ? replacement : c;
}

void append(std::string& out, char32_t c) {
  const std::size_t tail = bytes_of(c) - 1;
  const char32_t lead = tail == 0 ? 0 : 0xFF80U >> tail;
  out += static_cast<char>(lead | c >> (6 * tail));
  for (std::size_t left = tail; left > 0; --left) {
    out += static_cast<char>(0x80 | (c >> (6 * (left - 1)) & 0x3F));
  }
}

void append_modified(std::string& out, char32_t c) {
  if (c == 0) {
    out += modified_nul;
  } else if (c < supplementary) {
    append(out, c);
  } else {
    append(out, high_surrogates + ((c - supplementary) >> 10));
    append(out, low_surrogates + (c & 0x3FF));
  }
}

}  // namespace

std::string valid_utf8(std::string_view text, std::size_t most_units) {
  std::string out;
  for (std::size_t units = 0; !text.empty();) {
    const char32_t c = take_character(text);
    units += units_of(c);
    if (units > most_units) {
      break;
    }
    append(out, c);
  }
  return out;
}

std::size_t utf16_length(std::string_view text) {
  std::size_t units = 0;
  while (!text.empty()) {
    units += units_of(take_character(text));
  }
  return units;
}

std::string_view whole_characters(std::string_view utf8, std::size_t most_bytes) {
  std::size_t size = std::min(utf8.size(), most_bytes);
  while (size > 0 && size < utf8.size() && is_continuation(utf8[size])) {
    --size;
  }
  return utf8.substr(0, size);
}

std::string to_modified_utf8(std::string_view text, std::size_t most_bytes) {
  std::string out;
  while (!text.empty()) {
    const std::size_t before = out.size();
    append_modified(out, take_character(text));
    if (out.size() > most_bytes) {
      out.resize(before);
      break;
    }
  }
  return out;
}

std::string from_modified_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    append(out, take_modified_character(text));
  }
  return out;
}

}  // namespace afterimage::minecraft
