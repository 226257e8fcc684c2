#include "wording.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

namespace afterimage {

std::string clock_time(std::int64_t ticks, int tick_rate) {
  const std::int64_t tenths = ticks * 10 / tick_rate;
  const std::int64_t minutes = tenths / 600;
  const std::string seconds = fmt::format("{:02}.{}", tenths / 10 % 60, tenths % 10);
  return minutes < 60 ? fmt::format("{}:{}", minutes, seconds)
                      : fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, seconds);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  using boost::locale::conv::utf_to_utf;
  std::u32string letters = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  for (char32_t& letter : letters) {
    if (letter < 0x20 || (0x7F <= letter && letter < 0xA0)) {
      letter = '?';
    }
  }
  return utf_to_utf<char>(letters);
}

}  // namespace afterimage
