#include "minecraft/inbound/motion.hpp"

#include <algorithm>
#include <cmath>

#include "minecraft/inbound/layout.hpp"

namespace afterimage::minecraft::inbound {
namespace {

template <class T>
T if_relative(const Placement& placement, int bit, T was) {
  return (placement.relative >> bit & 1) != 0 ? was : 0;
}

/// The client's own sum. An axis that moves is first rounded to the grid, halves going up, and one
/// that does not keeps its exact value.
double advance(double base, std::int16_t step) {
  constexpr double grid = 4096;
  return step == 0 ? base : (std::floor(base * grid + 0.5) + step) / grid;
}

/// The form that 768 brought: position, velocity and look.
Placement read_placement(Packet& in) {
  const Vec3 position = in.point();
  layout::vec3(in);
  return {position, read_float_look(in)};
}

/// One zero byte for no motion. Otherwise 48 bits: two of the scale, one for whether a VarInt with
/// the rest of the scale follows, and 15 for each axis, which span from -1 to 1.
Vec3 read_packed_velocity(Packet& in) {
  std::uint64_t bits = in.byte();
  if (bits == 0) {
    return {};
  }
  bits |= std::uint64_t{in.byte()} << 8;
  bits |= std::uint64_t{in.fixed<std::uint32_t>()} << 16;
  const std::uint64_t more = (bits & 4) != 0 ? static_cast<std::uint32_t>(in.varint()) : 0;
  const auto axis = [bits](int shift) {
    constexpr std::uint64_t most = 32'766;
    return 2 * static_cast<double>(std::min(bits >> shift & 0x7FFF, most)) / most - 1;
  };
  return Vec3{axis(3), axis(18), axis(33)} * static_cast<double>(more << 2 | (bits & 3));
}

}  // namespace

Look Look::wrapped() const {
  return {std::remainder(yaw, 360.0F), std::remainder(pitch, 360.0F)};
}

Vec3 Placement::position_from(Vec3 was) const {
  return position + Vec3{if_relative(*this, 0, was.x), if_relative(*this, 1, was.y),
                         if_relative(*this, 2, was.z)};
}

Look Placement::look_from(Look was) const {
  return {look.yaw + if_relative(*this, 3, was.yaw), look.pitch + if_relative(*this, 4, was.pitch)};
}

Vec3 Step::from(Vec3 base) const {
  return {advance(base.x, x), advance(base.y, y), advance(base.z, z)};
}

Look read_byte_look(Packet& in) {
  return {in.angle(), in.angle()};
}

Look read_float_look(Packet& in) {
  return {in.real(), in.real()};
}

Step read_step(Packet& in) {
  return {in.fixed<std::int16_t>(), in.fixed<std::int16_t>(), in.fixed<std::int16_t>()};
}

Vec3 read_velocity(Packet& in) {
  const auto axis = [&] { return in.fixed<std::int16_t>() / 8000.0; };
  return in.since(773) ? read_packed_velocity(in) : Vec3{axis(), axis(), axis()};
}

Placement read_entity_teleport(Packet& in) {
  if (!in.since(768)) {
    return {.position = in.point(), .look = read_byte_look(in), .rebases = true};
  }
  Placement placement = read_placement(in);
  placement.relative = in.fixed<std::uint32_t>();
  return placement;
}

Placement read_position_sync(Packet& in) {
  Placement placement = read_placement(in);
  placement.rebases = true;
  return placement;
}

std::optional<Placement> read_minecart_steps(Packet& in) {
  std::optional<Placement> last;
  in.each([&] {
    const Vec3 position = in.point();
    layout::vec3(in);
    last = {position, read_byte_look(in)};
    layout::f32(in);  // This step's share of the time.
  });
  return last;
}

OwnTeleport read_own_teleport(Packet& in) {
  if (in.since(768)) {
    return {in.varint(), read_entity_teleport(in)};
  }
  const Placement placement{in.point(), read_float_look(in), in.byte()};
  return {in.varint(), placement};
}

}  // namespace afterimage::minecraft::inbound
