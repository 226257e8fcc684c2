#pragma once

// Times, ages and sizes as the command line reads them. Times are UTC.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/replay.hpp>

namespace afterimage::cli {

/// `90s`, `30m`, `12h` or `7d`.
std::optional<std::chrono::seconds> parse_age(std::string_view text);

/// `4096`, `500MB` or `2GiB`.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// What `iso_time` writes, that without its seconds or its time of day, or an age before `now`.
std::optional<UtcTime> parse_time(const std::string& text, UtcTime now);

}  // namespace afterimage::cli
