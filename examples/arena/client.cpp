#include "client.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace arena {
namespace {

using afterimage::Replica;

constexpr std::ptrdiff_t commands_a_packet = 3;
constexpr Tick tick_of_the_dash{16};

/// Whether `test` holds anywhere along a line.
template <class Test>
bool anywhere(Vec3 from, Vec3 to, Test test) {
  const int steps = static_cast<int>(length(to - from) * 4) + 1;
  for (int i = 0; i <= steps; ++i) {
    if (test(from + (to - from) * (static_cast<double>(i) / steps))) {
      return true;
    }
  }
  return false;
}

/// A fifth of the way from one angle to another.
std::int16_t turn(std::int16_t hundredths, double radians) {
  const double way = std::remainder(radians * 18'000 / std::numbers::pi - hundredths, 36'000);
  return static_cast<std::int16_t>(std::remainder(hundredths + way / 5, 36'000));
}

}  // namespace

Client::Client(std::size_t seat, Connection& connection, Dice& dice)
    : seat_{seat}, connection_{&connection}, dice_{&dice}, self_{Game{}.fighters[seat]} {}

afterimage::Result<> Client::tick(Tick now) {
  while (const std::optional<Download> packet = connection_->down.receive(now)) {
    if (afterimage::Result<> taken = receiver_.receive(packet->snapshot); !taken) {
      return taken;
    }
    if (packet->correction && packet->tick > corrected_) {
      obey(packet->tick, *packet->correction);
    }
  }
  const View view = receiver_.advance(tick_time);

  // Far enough ahead that a command's second packet is still in time. A real client measures this.
  const Tick due = now + (connection_->lag / 2 + jitter) / tick_time + 2;
  steer(view);
  const std::optional<Shot> shot = shoot(view);
  self_.move(input_);
  if (now == tick_of_the_dash) {
    // One more cheat: towards the middle, by four metres or by less than one.
    self_.position = self_.position * (team_of(seat_) == 0 ? 0.8 : 0.98);
  }

  commands_.push_back({due, input_, shot, self_.position, self_.deaths});
  if (commands_.size() > tick_rate) {
    commands_.pop_front();
  }
  const auto acknowledgement = receiver_.acknowledgement();
  connection_->acknowledgement_bytes += acknowledgement.size();
  const auto first = commands_.end() - std::min(commands_a_packet, std::ssize(commands_));
  connection_->up.send(
      now, {{acknowledgement.begin(), acknowledgement.end()}, {first, commands_.end()}});
  return {};
}

void Client::obey(Tick tick, const Fighter& correction) {
  corrected_ = tick;
  self_ = correction;
  for (const Command& command : commands_) {
    if (command.tick > tick) {
      self_.move(command.input);
    }
  }
}

void Client::steer(View view) {
  if (dice_->below(tick_rate / 2) == 0) {
    input_.forward = static_cast<std::int8_t>(dice_->below(3) - 1);
    input_.sideways = dice_->below(2) == 0 ? -1 : 1;
  }
  input_.jump = dice_->below(2 * tick_rate) == 0 ? 1 : 0;

  const Replica* enemy = nearest_enemy(view, false);
  const Vec3 way = (enemy ? enemy->sample.position : Vec3{}) + chest - (self_.position + eyes);
  input_.yaw = turn(input_.yaw, std::atan2(-way.x, way.z));
  input_.pitch = turn(input_.pitch, std::atan2(-way.y, std::hypot(way.x, way.z)));
}

std::optional<Shot> Client::shoot(View view) {
  if (--reload_ > 0) {
    return std::nullopt;
  }
  const auto intent = static_cast<Intent>(dice_->below(2) == 0 ? 0 : 1 + dice_->below(3));
  const std::optional<Shot> shot = aim(view, intent);
  if (shot) {
    reload_ = tick_rate / 2;
    last_true_shot_ = intent == Intent::aimed_true ? shot : last_true_shot_;
  }
  return shot;
}

std::optional<Shot> Client::aim(View view, Intent intent) const {
  Shot shot;
  if (intent == Intent::too_far_back) {
    // At where its last target was, which is at least half a second ago.
    if (!last_true_shot_) {
      return std::nullopt;
    }
    shot = *last_true_shot_;
  } else if (const Replica* enemy = nearest_enemy(view, intent == Intent::through_a_wall)) {
    shot = {
        .seen = *receiver_.time(), .target = enemy->id, .target_seen_at = enemy->sample.position};
  } else {
    return std::nullopt;
  }
  shot.intent = intent;
  shot.origin = self_.position + eyes + Vec3{0, intent == Intent::false_origin ? 3.0 : 0.0, 0};
  shot.direction = shot.target_seen_at + chest - shot.origin;

  const bool crowded = std::ranges::any_of(view, [&](const Replica& other) {
    return other.id.slot != seat_ && other.id != shot.target &&
           anywhere(shot.origin, shot.origin + shot.direction, [&](Vec3 point) {
             const Vec3 way = other.sample.position - point;
             return std::hypot(way.x, way.z) < 0.6;
           });
  });
  return crowded ? std::nullopt : std::optional{shot};
}

// It leaves alone those whom a pillar's edge only just hides or shows. The server added the
// fighters in order, so a slot is a seat.
const Replica* Client::nearest_enemy(View view, bool behind_a_wall) const {
  const auto away = [this](const Replica& other) {
    return length(other.sample.position - self_.position);
  };
  const auto walled = [&](Vec3 point) { return in_pillar(point, behind_a_wall ? -0.3 : 0.3); };
  const Replica* nearest = nullptr;
  for (const Replica& other : view) {
    if (team_of(other.id.slot) != team_of(seat_) && (!nearest || away(other) < away(*nearest)) &&
        anywhere(self_.position, other.sample.position, walled) == behind_a_wall) {
      nearest = &other;
    }
  }
  return nearest;
}

}  // namespace arena
