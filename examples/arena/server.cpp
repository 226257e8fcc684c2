#include "server.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "records.hpp"

namespace arena {
namespace {

using namespace afterimage;
using namespace std::chrono_literals;

const std::array body_parts{BodyPart{"head", Sphere{eyes, 0.2}},
                            BodyPart{"body", Capsule{{0, 0.3, 0}, chest, 0.3}}};

HitRules rifle() {
  return {.physique = [](auto&&...) { return Physique{body_parts, eyes.y}; },
          .is_solid = [](std::string_view block) { return block != "arena:air"; }};
}

/// The pillars are given to the feed as ground, so that they stop shots and are in the recording.
void build_level(Feed& feed) {
  const std::array<std::string, 3> palette{"arena:air", "arena:sand", "arena:stone_pillar"};
  const auto block_at = [](BlockPos at) -> std::uint16_t {
    const Vec3 middle = at.corner() + Vec3{0.5, 0.5, 0.5};
    if (at.y < 0) {
      return at.y == -1 && std::max(std::abs(middle.x), std::abs(middle.z)) < half_width ? 1 : 0;
    }
    return at.y < pillar_height && in_pillar(middle, 0) ? 2 : 0;
  };
  for (std::int64_t i = 0; i < 32; ++i) {
    const SectionPos at{i % 4 - 2, i / 16 - 1, i / 4 % 4 - 2};
    std::vector<std::uint16_t> cells(Section::volume);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      cells[cell] = block_at(at.block(cell));
    }
    feed.load(at, Section::make(palette, cells).value_or(nullptr));
  }
}

Sample sample_of(const Fighter& fighter) {
  return {.position = fighter.position,
          .yaw = fighter.yaw,
          .pitch = fighter.pitch,
          .flags = {.on_ground = fighter.position.y == 0},
          .health = static_cast<float>(fighter.health)};
}

}  // namespace

Server::Server(Adapter adapter, std::span<Connection> connections)
    : feed_{tick_rate, std::move(adapter)},
      channel_{feed_,
               channel_name,
               {.keyframe = [this](Channel& to) { write_keyframe(to, game_); }, .interval = 2s}},
      recorder_{feed_, {}, {.header = {.label = "Red against Blue", .kind = "match"}}} {
  build_level(feed_);
  // Neither can fail on a new recorder.
  std::ignore = recorder_.watch(half_width);
  std::ignore = recorder_.follow(channel_);

  for (std::size_t seat = 0; seat < seats; ++seat) {
    const Fighter& fighter = game_.fighters[seat];
    const ActorId id =
        feed_.add({.kind = "arena:player", .name = name_of(seat)}, sample_of(fighter));
    players_.push_back({.connection = &connections[seat],
                        .tally = &tallies_[connections[seat].lag],
                        .id = id,
                        .replicator = Replicator{feed_, id},
                        .referee = Referee{fighter.position}});
    feed_.set(id, tracks::ping, static_cast<double>(connections[seat].lag.count()));
    // It predicts its own fighter, and so needs no snapshots of it.
    players_.back().replicator.prioritise(id, 0);
  }
}

Result<> Server::tick(Tick now, bool glitch) {
  orders_.hits.clear();
  for (std::size_t seat = 0; seat < seats; ++seat) {
    Player& player = players_[seat];
    if (Result<> heard = listen(player, now); !heard) {
      return heard;
    }
    // Without a command, they go on as they were.
    if (player.command) {
      orders_.inputs[seat] = player.command->input;
      if (player.command->shot) {
        judge(seat, *player.command->shot, now);
      }
    }
  }

  const Game before = game_;
  for (const Hit kill : game_.step(orders_)) {
    respawn(kill, before.fighters[kill.victim].position, now);
  }
  if (glitch) {
    game_.fighters[5].position.y += 0.01;
  }
  write_orders(channel_, orders_);
  channel_.checksum(game_.checksum());
  describe(now);

  return feed_.commit(now).map([&] {
    for (std::size_t seat = 0; seat < seats; ++seat) {
      send(seat, now);
    }
  });
}

Result<Replay> Server::clip() {
  box_.flush();
  return clip_ ? clip_->cut() : fail(Errc::invalid, "nobody was killed, so there is no clip");
}

Result<> Server::listen(Player& player, Tick now) {
  while (const std::optional<Upload> packet = player.connection->up.receive(now)) {
    if (Result<> taken = player.replicator.acknowledge(packet->acknowledgement); !taken) {
      return taken;
    }
    for (const Command& command : packet->commands) {
      if (command.tick >= now) {
        player.waiting.emplace(command.tick, command);
      }
    }
  }
  const auto due = player.waiting.extract(now);
  player.command = due ? std::optional{due.mapped()} : std::nullopt;
  return {};
}

void Server::judge(std::size_t seat, const Shot& shot, Tick now) {
  const Player& shooter = players_[seat];
  Tally& tally = *shooter.tally;
  if (shooter.command->deaths != game_.fighters[seat].deaths) {
    ++tally.void_shots;
    return;
  }

  Attack attack{shooter.id, shot.seen, shot.origin, shot.direction};
  const Verdict verdict = rewind_.validate_ray(attack, rifle());
  if (!verdict) {
    const std::string why{to_string(verdict.error())};
    feed_.mark({.kind = "refused", .actor = shooter.id, .text = why});
  } else if (const std::uint32_t victim = verdict->target.slot;
             shot.seen >= static_cast<double>(players_[victim].born.count)) {
    // A hit on a life that has since ended does the next one no harm.
    orders_.hits.push_back({static_cast<std::uint8_t>(seat), static_cast<std::uint8_t>(victim)});
    feed_.mark({.kind = marks::hurt, .actor = verdict->target, .target = shooter.id});
  }

  // The rest is for the report.
  const auto outcome_of = [&](const Verdict& of) -> std::string_view {
    if (!of) {
      return to_string(of.error());
    }
    return of->target == shot.target ? "accepted" : "hit another";
  };
  ++tally.shots[static_cast<std::size_t>(shot.intent)][outcome_of(verdict)];
  if (shot.intent == Intent::aimed_true) {
    if (const std::optional<Sample> then = rewind_.sample(shot.target, shot.seen)) {
      tally.worst_error = std::max(tally.worst_error, length(then->position - shot.target_seen_at));
    }
    attack.seen = static_cast<double>(now.count - 1);
    tally.needed_rewind += outcome_of(rewind_.validate_ray(attack, rifle())) == "accepted" ? 0 : 1;
  }
}

void Server::respawn(Hit kill, Vec3 fell_at, Tick now) {
  Player& victim = players_[kill.victim];
  victim.born = now;
  victim.referee.place(game_.fighters[kill.victim].position);
  feed_.mark({.kind = marks::death,
              .actor = victim.id,
              .target = players_[kill.shooter].id,
              .place = fell_at});
  feed_.mark({.kind = marks::respawn, .actor = victim.id});

  if (wants_clip_) {
    const CaptureOptions options{.header = {.label = "A kill by " + name_of(kill.shooter)},
                                 .before = 3s,
                                 .after = 1s,
                                 .radius = 96,
                                 .channels = {channel_name}};
    wants_clip_ =
        !box_.capture(victim.id, options, [this](Snapshot cut) { clip_ = std::move(cut); });
  }
}

void Server::describe(Tick now) {
  std::array<int, 2> scores{};
  for (std::size_t seat = 0; seat < seats; ++seat) {
    const Fighter& fighter = game_.fighters[seat];
    const ActorId id = players_[seat].id;
    feed_.update(id, sample_of(fighter));
    feed_.offer(id, "frags", fighter.frags);
    feed_.offer(id, "deaths", fighter.deaths);
    feed_.offer(id, "speed", length(fighter.velocity));
    scores[team_of(seat)] += fighter.frags;
  }
  feed_.offer(Team{"red"}, "score", scores[0]);
  feed_.offer(Team{"blue"}, "score", scores[1]);
  feed_.offer(Match{}, "seconds", std::floor(static_cast<double>(now.count) / tick_rate));
}

std::optional<Fighter> Server::correction_for(std::size_t seat, Tick now) {
  Player& player = players_[seat];
  const Fighter& fighter = game_.fighters[seat];
  if (!player.command) {
    return std::nullopt;
  }
  const auto elapsed = tick_time * (now - std::exchange(player.last_claim, now));
  if (player.command->deaths != fighter.deaths) {
    return fighter;
  }
  const auto correction =
      player.referee.check(elapsed, player.command->predicted, fighter.position);
  if (!correction) {
    return std::nullopt;
  }
  ++(correction->reason == Correction::Reason::strayed ? player.tally->strayed
                                                       : player.tally->too_fast);
  return fighter;
}

void Server::send(std::size_t seat, Tick now) {
  Player& player = players_[seat];
  const auto snapshot = player.replicator.snapshot();
  player.connection->down.send(
      now, {now, {snapshot.begin(), snapshot.end()}, correction_for(seat, now)});
}

Tallies Server::tallies() const {
  Tallies tallies = tallies_;
  for (const Player& player : players_) {
    Tally& tally = tallies[player.connection->lag];
    const Bandwidth& sent = player.replicator.bandwidth();
    tally.snapshots += sent.snapshots;
    tally.snapshot_bytes += sent.bytes;
    tally.updates += sent.updates;
    tally.acknowledgement_bytes += player.connection->acknowledgement_bytes;
  }
  return tallies;
}

}  // namespace arena
