#pragma once

// The limits that are not settings, and the checks that hold input to them. docs/limits.md states
// them for users.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/section.hpp>

namespace afterimage {

inline constexpr int max_tick_rate = 1000;
inline constexpr std::int64_t max_tick = std::int64_t{1} << 53;
inline constexpr int min_look_steps = 4;
inline constexpr int max_look_steps = 65'536;
inline constexpr double max_position_tolerance = 16;
inline constexpr double max_angle_tolerance = 45;

inline constexpr std::size_t max_kind_size = 64;
inline constexpr std::size_t max_name_size = 1024;
inline constexpr std::size_t max_skin_size = 32'767;
inline constexpr std::size_t max_text_size = 4096;
inline constexpr std::size_t max_header_size = 65'536;
inline constexpr std::size_t max_mark_numbers = 16;
inline constexpr std::size_t max_marks_a_tick = 4096;
inline constexpr std::size_t max_tracks_an_owner = 64;
inline constexpr std::size_t max_records_a_tick = 65'536;
inline constexpr std::size_t max_record_bytes_a_tick = std::size_t{16} << 20;

inline constexpr std::size_t max_actors_at_once = 20'000;
inline constexpr std::size_t max_block_changes = 2'000'000;
inline constexpr std::size_t max_ground_sections = 65'536;
/// Blocks above or below an anchor. No world is taller, and a body may fall for ever.
inline constexpr std::int64_t tallest_ground = 4096;
inline constexpr std::size_t max_file_size = std::size_t{512} << 20;
/// For the names, actors and scenes of one recording, which are always in memory together.
inline constexpr std::size_t max_table_size = std::size_t{32} << 20;

/// False for NaN too.
inline bool in_range(Vec3 point) {
  constexpr auto most = static_cast<double>(max_coordinate);
  return std::abs(point.x) <= most && std::abs(point.y) <= most && std::abs(point.z) <= most;
}

inline bool in_range(BlockPos at) {
  return in_range(at.corner());
}

inline bool in_range(SectionPos at) {
  return in_range(BlockPos{at.x, at.y, at.z}.corner() * 16);
}

inline bool in_range(Tick tick) {
  return -max_tick <= tick.count && tick.count <= max_tick;
}

/// Whether it is a sound of the master or the interface category. Those are meant for one player's
/// ears, as a menu's click or a message's chime is, and are never recorded.
inline bool is_private(const Mark& mark) {
  const double category = mark.number(2, 1);
  return mark.kind == marks::sound && (category < 1 || category >= 10);
}

Result<> check(const Sample& sample);
Result<> check(const Actor& actor);
Result<> check(const Mark& mark);
Result<> check(const Header& header);
Result<> check(SectionPos at, const Section* section);
Result<> check_block(BlockPos at, std::string_view became, std::string_view was);
Result<> check_channel(std::string_view name);
Result<> check_track(std::string_view name, const Value<ActorId>& value);

}  // namespace afterimage
