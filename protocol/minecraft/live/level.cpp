#include "minecraft/live/level.hpp"

#include <algorithm>
#include <cmath>

#include "minecraft/weather.hpp"

namespace afterimage::minecraft::live {

using clientbound::Play;

void Level::leave_world() {
  notes_.clear();
  resizing_.reset();
}

void Level::see(FromServer& in, std::int64_t now) {
  switch (*in.kind) {
    case Play::update_time:
      see_time(in);
      break;
    case Play::game_state_change: {
      const std::uint8_t event = in.byte();
      notes_.keep(in, event == weather::rain_stops ? weather::rain_starts : event);
      break;
    }
    case Play::initialize_world_border:
      in.skip(16);  // Its centre.
      see_resizing(in, now);
      notes_.keep(in);
      break;
    case Play::world_border_lerp_size:
      see_resizing(in, now);
      notes_.keep(in);
      break;
    case Play::world_border_size:
      resizing_.reset();
      notes_.keep(in);
      break;
    default:
      notes_.keep(in);
      break;
  }
}

void Level::see_time(FromServer& in) {
  if (!in.since(775)) {
    notes_.keep(in);
    return;
  }
  age_ = in.fixed<std::int64_t>();
  in.each([&] {
    const std::int32_t id = in.varint();
    const auto clock = inbound::WorldClock::read(in, age_);
    if (in.ok()) {
      clocks_[id] = clock;
    }
  });
}

void Level::see_resizing(FromServer& in, std::int64_t now) {
  const Resizing resizing{in.fixed<double>(), in.fixed<double>(), in.varlong(), now};
  resizing_ = in.ok() && resizing.length > 0 ? std::optional{resizing} : std::nullopt;
}

void Level::send(Outlet& outlet, std::int64_t now) const {
  notes_.send(outlet);
  if (resizing_) {
    send_resizing(outlet, now);
  }
  if (outlet.since(775)) {
    send_clocks(outlet);
  }
}

void Level::send_clocks(Outlet& outlet) const {
  outlet.send(Play::update_time, [&](PacketWriter& out) {
    out.fixed(age_);
    out.count(clocks_.size());
    for (const auto& [id, clock] : clocks_) {
      const double ticks = std::clamp(clock.at(age_), -0x1p62, 0x1p62);
      out.varint(id);
      out.varlong(static_cast<std::int64_t>(std::floor(ticks)));
      out.fixed(static_cast<float>(ticks - std::floor(ticks)));
      out.fixed(clock.rate);
    }
  });
}

void Level::send_resizing(Outlet& outlet, std::int64_t now) const {
  const auto [from, to, length, started] = *resizing_;
  const std::int64_t passed = (now - started) * (outlet.since(774) ? 1 : 50);
  if (passed >= length) {
    outlet.send(Play::world_border_size, [&](PacketWriter& out) { out.fixed(resizing_->to); });
    return;
  }
  const double size =
      std::lerp(from, to, static_cast<double>(passed) / static_cast<double>(length));
  outlet.send(Play::world_border_lerp_size, [&](PacketWriter& out) {
    out.fixed(size);
    out.fixed(resizing_->to);
    out.varlong(resizing_->length - passed);
  });
}

}  // namespace afterimage::minecraft::live
