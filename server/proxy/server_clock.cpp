#include "proxy/server_clock.hpp"

#include <algorithm>
#include <cmath>

namespace afterimage::proxy {
namespace {

using namespace std::chrono_literals;
using Ticks = std::chrono::duration<double, std::ratio<1, 20>>;

constexpr std::int64_t usual_period = 20;
/// Until then, a report that does not follow from the last is another world's.
constexpr auto overdue = 1500ms;
/// A server that is silent for so long may just have stopped reporting.
constexpr auto patience = 10s;

}  // namespace

void ServerClock::hear(std::int64_t age, Time now) {
  const auto silence = now - heard_;
  const std::int64_t gain = age - age_.value_or(age);
  // A server hurries to make up for lag, but no further than that.
  if (gain > 0 && static_cast<double>(gain) <= Ticks{silence}.count() + 2 * usual_period) {
    follow(age, now);
  } else if (!age_ || silence > overdue) {
    lose_track(now);
    age_ = age;
    lap_start_ = {age, now};
  }
}

void ServerClock::lose_track(Time now) {
  base_ = estimate(now);
  heard_ = now;
  age_.reset();
  period_.reset();
  tps_.reset();
  pace_ = 1;
}

std::optional<Tick> ServerClock::step(Time now) {
  if (period_ && now - heard_ > patience) {
    lose_track(now);
  }
  // Within a tick of the estimate it steps evenly, so that jitter neither skips nor holds.
  const double target = estimate(now);
  const auto next = static_cast<double>(tick_.count + 1);
  if (next > target + 1) {
    return std::nullopt;
  }
  tick_.count = static_cast<std::int64_t>(next < target - 1 ? target : next);
  return tick_;
}

double ServerClock::estimate(Time now) const {
  const double steps = Ticks{now - heard_}.count() * pace_;
  return base_ + (period_ ? std::min(steps, static_cast<double>(*period_)) : steps);
}

void ServerClock::follow(std::int64_t age, Time now) {
  const std::int64_t gain = age - *age_;
  // With no period there was nothing to wait at, so the clock may be far ahead by now.
  base_ = period_ ? base_ + static_cast<double>(gain) : estimate(now);
  period_ = std::max(period_.value_or(usual_period), gain);
  age_ = age;
  heard_ = now;
  measure(age, now);
}

void ServerClock::measure(std::int64_t age, Time now) {
  const std::int64_t ticks = age - lap_start_.age;
  const std::chrono::duration<double> taken = now - lap_start_.at;
  if (ticks < usual_period || taken < 50ms) {
    return;
  }
  const double tps = static_cast<double>(ticks) / taken.count();
  // One slow lap is a hitch. After two, the steps are spread over the time that a lap takes.
  const double steady = std::max(tps, tps_.value_or(20));
  pace_ = steady < 19 ? steady / 20 : 1;
  tps_ = std::round(tps * 10) / 10;
  lap_start_ = {age, now};
}

}  // namespace afterimage::proxy
