#pragma once

// What a mark's numbers say. They are the caller's, and may be anything finite.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <afterimage/mark.hpp>

namespace afterimage::minecraft {

inline std::int32_t whole_number(const RecordedMark& mark, std::size_t index, std::int32_t least,
                                 std::int32_t most) {
  return static_cast<std::int32_t>(std::clamp<double>(mark.number(index), least, most));
}

/// Whether an attack was of this `marks::Hit` kind.
inline bool is_hit(const RecordedMark& attack, int kind) {
  return (whole_number(attack, 0, 0, 255) & kind) != 0;
}

/// Some versions do not say, and most explosions are TNT's.
inline double power_of(const RecordedMark& explosion) {
  return explosion.number(0, 4);
}

/// A wind charge's blast, which is known by its sound.
inline bool is_gust(const RecordedMark& explosion) {
  return explosion.text.ends_with("wind_burst");
}

}  // namespace afterimage::minecraft
