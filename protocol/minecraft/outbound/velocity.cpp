#include "minecraft/outbound/velocity.hpp"

#include <algorithm>
#include <cmath>

namespace afterimage::minecraft {
namespace {

constexpr double top_speed = 3.9;

double largest_part(Vec3 velocity) {
  return std::max({std::abs(velocity.x), std::abs(velocity.y), std::abs(velocity.z)});
}

void write_in_shorts(PacketWriter& out, Vec3 velocity) {
  for (const double part : {velocity.x, velocity.y, velocity.z}) {
    out.fixed(static_cast<std::int16_t>(std::lround(part * 8000)));
  }
}

/// Two bits of a whole scale, a bit that says that more of it follows, and then each part as a
/// share of that scale in 15 bits.
void write_packed(PacketWriter& out, Vec3 velocity) {
  constexpr double steps = 32'766;
  const double largest = largest_part(velocity);
  if (largest < 1 / steps) {
    out.byte(0);
    return;
  }
  const double scale = std::ceil(largest);
  const auto whole = static_cast<std::uint64_t>(scale);
  const auto share = [&](double part) {
    return static_cast<std::uint64_t>(std::llround((part / scale + 1) / 2 * steps));
  };
  const std::uint64_t packed = (whole & 3) | (whole > 3 ? 4 : 0) | share(velocity.x) << 3 |
                               share(velocity.y) << 18 | share(velocity.z) << 33;
  out.byte(static_cast<std::uint8_t>(packed));
  out.byte(static_cast<std::uint8_t>(packed >> 8));
  out.fixed(static_cast<std::uint32_t>(packed >> 16));
  if (whole > 3) {
    out.count(whole >> 2);
  }
}

}  // namespace

void send_velocity(Outlet& outlet, std::int32_t entity, Vec3 velocity) {
  const Vec3 limited = velocity * (top_speed / std::max(largest_part(velocity), top_speed));
  outlet.bundle(clientbound::Play::entity_velocity, [&](PacketWriter& out) {
    out.varint(entity);
    (outlet.since(773) ? write_packed : write_in_shorts)(out, limited);
  });
}

}  // namespace afterimage::minecraft
