#include <algorithm>
#include <charconv>
#include <cmath>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>

namespace afterimage {

BlockPos BlockPos::containing(Vec3 point) {
  const auto down = [](double value) { return static_cast<std::int64_t>(std::floor(value)); };
  return {down(point.x), down(point.y), down(point.z)};
}

std::optional<Uuid> Uuid::parse(std::string_view text) {
  std::string digits{text};
  std::erase(digits, '-');
  Uuid uuid;
  if (digits.size() != 2 * uuid.bytes.size()) {
    return std::nullopt;
  }
  const char* pair = digits.data();
  for (std::uint8_t& byte : uuid.bytes) {
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      return std::nullopt;
    }
    pair += 2;
  }
  return uuid;
}

std::string Uuid::to_string() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) {
      text += '-';
    }
    text += digits[bytes[i] >> 4];
    text += digits[bytes[i] & 15];
  }
  return text;
}

bool marks::is_built_in(std::string_view kind) {
  static constexpr auto kinds = std::to_array<std::string_view>(
      {swing,  hurt,     attack,          equip, block,   explosion, mount,    dismount,
       pickup, breaking, shield_disabled, death, respawn, totem,     teleport, chat,
       sound,  blast,    world_event,     ping,  server,  quit,      knockback});
  return std::ranges::find(kinds, kind) != kinds.end();
}

}  // namespace afterimage
