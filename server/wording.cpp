#include "wording.hpp"

#include <algorithm>
#include <chrono>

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

std::string iso_time(UtcTime time) {
  using namespace std::chrono;
  const auto day = floor<days>(
      std::clamp<UtcTime>(time, sys_days{year{0} / 1 / 1}, sys_days{year{9999} / 1 / 1}));
  const year_month_day date{day};
  const hh_mm_ss clock{time.time_since_epoch() % days{1} + (time < UtcTime{} ? days{1} : days{0})};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count() % 24,
                     clock.minutes().count(), clock.seconds().count());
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
