#include "snapshot_coding.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "columns.hpp"
#include "limits.hpp"

namespace afterimage::netcode {
namespace {

/// What an update has. The first seven fit in one byte.
enum class Part : std::uint8_t {
  gap,
  baseline,
  x,
  y,
  z,
  yaw,
  pitch,
  head,
  state,
  health,
  leapt,
  held,
  still,
  identity,
  gone,
};

class Parts {
 public:
  static constexpr std::size_t all = (std::size_t{2} << static_cast<int>(Part::gone)) - 1;

  explicit Parts(std::size_t bits = 0) : bits_{bits} {}

  void set(Part part, bool there) { bits_ |= there ? bit(part) : 0; }
  bool has(Part part) const { return (bits_ & bit(part)) != 0; }
  std::size_t bits() const { return bits_; }

 private:
  static std::size_t bit(Part part) { return std::size_t{1} << static_cast<int>(part); }

  std::size_t bits_;
};

struct Angle {
  Part part;
  std::uint16_t Frame::* steps;
};

constexpr std::array axes{Part::x, Part::y, Part::z};
constexpr std::array angles{Angle{Part::yaw, &Frame::yaw}, Angle{Part::pitch, &Frame::pitch},
                            Angle{Part::head, &Frame::head}};
constexpr std::uint32_t most_of_32_bits = std::numeric_limits<std::uint32_t>::max();

Tick read_tick(ByteReader& in) {
  const Tick tick{in.zigzag()};
  return in.require(in_range(tick)) ? tick : Tick{};
}

void write_age(ByteWriter& out, Tick now, Tick then) {
  out.varint(static_cast<std::uint64_t>(now - then));
}

Tick read_age(ByteReader& in, Tick now) {
  return now - static_cast<std::int64_t>(in.at_most(2 * max_tick));
}

/// Most games count it in small whole numbers. Each is sent as one more, and 0 says that a float
/// follows.
void write_health(ByteWriter& out, float health) {
  const bool whole = health >= 0 && health < 1 << 20 && health == std::floor(health);
  out.varint(whole ? static_cast<std::uint64_t>(health) + 1 : 0);
  if (!whole) {
    out.fixed(health);
  }
}

float read_health(ByteReader& in) {
  const std::uint64_t whole = in.varint();
  const float health = whole > 0 ? static_cast<float>(whole - 1) : in.fixed<float>();
  return in.require(std::isfinite(health)) ? health : 0;
}

void note_changes(Parts& parts, const Frame& from, const Frame& to) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    parts.set(axes[i], from.position[i] != to.position[i]);
  }
  for (const auto& [part, steps] : angles) {
    parts.set(part, from.*steps != to.*steps);
  }
  parts.set(Part::state, from.state != to.state);
  parts.set(Part::health, from.health != to.health);
}

void write_changes(ByteWriter& out, Parts parts, const Frame& from, const Frame& to, int turn) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (parts.has(axes[i])) {
      out.zigzag(to.position[i] - from.position[i]);
    }
  }
  for (const auto& [part, steps] : angles) {
    if (parts.has(part)) {
      out.zigzag(nearest_turn(to.*steps - from.*steps, turn));
    }
  }
  if (parts.has(Part::state)) {
    out.varint(to.state);
  }
  if (parts.has(Part::health)) {
    write_health(out, to.health);
  }
}

void read_changes(ByteReader& in, Parts parts, Frame& frame, int turn) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (parts.has(axes[i])) {
      frame.position[i] += read_within(in, max_millimetres);
      in.require(std::abs(frame.position[i]) <= max_millimetres / 2);
    }
  }
  for (const auto& [part, steps] : angles) {
    if (parts.has(part)) {
      frame.*steps =
          static_cast<std::uint16_t>(into_turn(frame.*steps + read_within(in, turn), turn));
    }
  }
  if (parts.has(Part::state)) {
    frame.state = static_cast<std::uint16_t>(in.at_most(Frame::max_state));
    in.require(static_cast<Pose>(frame.state & Frame::pose_mask) <= Pose::dying);
  }
  if (parts.has(Part::health)) {
    frame.health = read_health(in);
  }
}

void write_identity(ByteWriter& out, const Identity& who) {
  out.varint(who.id.generation);
  out.varint(static_cast<std::uint64_t>(who.look_steps));
  out.text(who.kind);
}

/// Null if the reader is at fault.
std::shared_ptr<const Identity> read_identity(ByteReader& in, std::uint32_t slot) {
  const auto generation = static_cast<std::uint32_t>(in.at_most(most_of_32_bits));
  const auto look_steps = static_cast<int>(in.at_most(max_look_steps));
  const std::string_view kind = in.text();
  if (!in.require(look_steps >= min_look_steps && kind.size() <= max_name_size)) {
    return nullptr;
  }
  return std::make_shared<const Identity>(
      Identity{{slot, generation}, std::string{kind}, look_steps});
}

}  // namespace

void write_head(ByteWriter& out, const SnapshotHead& head) {
  out.zigzag(head.tick.count);
  write_age(out, head.tick, head.baseline);
  out.varint(head.updates);
}

SnapshotHead read_head(ByteReader& in) {
  const Tick tick = read_tick(in);
  return {.tick = tick, .baseline = read_age(in, tick), .updates = in.count()};
}

void write_update(ByteWriter& out, const SnapshotHead& head, std::uint32_t next_slot,
                  const Outgoing& update) {
  const auto& [slot, now, baseline] = update;
  const Frame from = baseline ? baseline->frame : Frame{};

  Parts parts;
  parts.set(Part::gap, slot != next_slot);
  parts.set(Part::gone, !now->who);
  if (now->who) {
    parts.set(Part::identity, baseline == nullptr);
    parts.set(Part::baseline, baseline != nullptr && baseline->tick != head.baseline);
    note_changes(parts, from, now->frame);
    parts.set(Part::leapt, baseline == nullptr || baseline->leapt != now->leapt);
    parts.set(Part::held, baseline != nullptr && baseline->held != baseline->tick);
    parts.set(Part::still, now->still);
  }

  out.varint(parts.bits());
  if (parts.has(Part::gap)) {
    out.varint(slot - next_slot);
  }
  if (!now->who) {
    return;
  }
  if (baseline == nullptr) {
    write_identity(out, *now->who);
  } else if (parts.has(Part::baseline)) {
    write_age(out, head.tick, baseline->tick);
  }
  write_changes(out, parts, from, now->frame, now->who->look_steps);
  if (parts.has(Part::leapt)) {
    write_age(out, head.tick, now->leapt);
  }
  if (baseline != nullptr && parts.has(Part::held)) {
    write_age(out, head.tick, baseline->held);
  }
}

Incoming read_update(ByteReader& in, const SnapshotHead& head, std::uint64_t next_slot,
                     const FindBaseline& find) {
  const Parts parts{in.at_most(Parts::all)};
  const std::uint64_t slot = next_slot + (parts.has(Part::gap) ? in.at_most(most_of_32_bits) : 0);
  in.require(slot <= most_of_32_bits);

  Incoming update{.slot = static_cast<std::uint32_t>(slot)};
  Sighting& now = update.sighting;
  const Sighting* baseline = nullptr;
  if (parts.has(Part::identity)) {
    now.who = read_identity(in, update.slot);
  } else if (!parts.has(Part::gone)) {
    baseline =
        find(update.slot, parts.has(Part::baseline) ? read_age(in, head.tick) : head.baseline);
    now = baseline ? *baseline : Sighting{};
  }
  now.tick = now.held = head.tick;
  if (!in.require(parts.has(Part::gone) == !now.who) || !now.who) {
    return update;
  }

  read_changes(in, parts, now.frame, now.who->look_steps);
  now.still = parts.has(Part::still);
  if (parts.has(Part::leapt)) {
    now.leapt = read_age(in, head.tick);
  }
  if (baseline != nullptr && parts.has(Part::held)) {
    update.rest = {baseline->tick, read_age(in, head.tick)};
  }
  return update;
}

bool Acknowledgement::has(Tick tick) const {
  const std::int64_t age = newest - tick;
  return age == 0 || (age > 0 && age <= reach && (earlier >> (age - 1) & 1) != 0);
}

void Acknowledgement::add(Tick tick) {
  const std::int64_t age = newest - tick;
  if (age < 0) {
    const std::uint64_t all = std::uint64_t{earlier} << 1 | 1;
    earlier = -age <= reach ? static_cast<std::uint32_t>(all << (-age - 1)) : 0;
    newest = tick;
  } else if (age > 0 && age <= reach) {
    earlier |= std::uint32_t{1} << (age - 1);
  }
}

void write_acknowledgement(ByteWriter& out, const Acknowledgement& acknowledgement) {
  out.zigzag(acknowledgement.newest.count);
  out.fixed(acknowledgement.earlier);
}

Acknowledgement read_acknowledgement(ByteReader& in) {
  return {.newest = read_tick(in), .earlier = in.fixed<std::uint32_t>()};
}

}  // namespace afterimage::netcode
