#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <unordered_map>

#include <afterimage/black_box.hpp>

#include "crowd.hpp"
#include "measure.hpp"
#include "support/allocations.hpp"

namespace afterimage::bench {
namespace {

constexpr std::size_t window_ticks = 1200;

/// The baseline, which is how replay plugins keep the last minute.
class Deques {
 public:
  void take(Tick tick, std::span<const Sample> samples) {
    const auto to_byte = [](float degrees) {
      return static_cast<std::uint8_t>(static_cast<int>(degrees * (256.0F / 360)));
    };
    for (std::uint32_t id = 0; const Sample& sample : samples) {
      std::deque<Entry>& past = pasts_[id++];
      past.push_back({sample.position.x, sample.position.y, sample.position.z,
                      static_cast<std::uint8_t>(tick.count), to_byte(sample.yaw),
                      to_byte(sample.pitch), std::bit_cast<std::uint8_t>(sample.flags),
                      static_cast<std::uint8_t>(sample.health)});
      if (past.size() > window_ticks) {
        past.pop_front();
      }
    }
  }

 private:
  struct [[gnu::packed]] Entry {
    double x, y, z;
    std::uint8_t tick, yaw, pitch, flags, health;
  };
  static_assert(sizeof(Entry) == 29);

  std::unordered_map<std::uint32_t, std::deque<Entry>> pasts_;
};

/// A feed with its black box on, and 25 by 25 chunks of ground.
class Server {
 public:
  explicit Server(const Crowd& crowd) : ids_{crowd.enter(feed_)} {
    const SectionPtr stone = Section::filled_with("minecraft:stone");
    for (std::int64_t n = 0; n < 25 * 25 * 8; ++n) {
      feed_.load({n % 25 - 12, n / 625 - 4, n / 25 % 25 - 12}, stone);
    }
    must(feed_.commit({-1}));
  }

  void start_box() {
    box_.emplace(feed_, BlackBoxOptions{.max_entities = 20'000, .max_bytes = 1 << 30});
  }

  void take_all(Tick tick, const Crowd& crowd) {
    const std::span samples = crowd.samples();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      feed_.update(ids_[i], samples[i]);
    }
    must(feed_.commit(tick));
  }

  void take_changes(Tick tick, const Crowd& crowd) {
    for (const std::size_t i : crowd.changed()) {
      feed_.update(ids_[i], crowd.samples()[i]);
    }
    must(feed_.commit(tick));
  }

  void capture(std::optional<Snapshot>& into) {
    must(box_.value().capture(ids_.front(), {}, [&](Snapshot taken) { into = std::move(taken); }));
  }

 private:
  Feed feed_;
  std::vector<ActorId> ids_;
  std::optional<BlackBox> box_;
};

struct Cost {
  Laps laps;
  double bytes = 0;
  double allocations = 0;
  Tick next;
};

/// Runs `take(tick)` for two windows to fill and warm what it keeps, and measures five more.
Cost run_warm(Crowd& crowd, auto take) {
  Cost cost;
  const double heap = heap_in_use();
  const auto run = [&](std::size_t ticks) {
    cost.laps.forget();
    const std::size_t allocations = testing::allocations();
    for (std::size_t n = 0; n < ticks; ++n, ++cost.next) {
      crowd.tick();
      cost.laps.time([&] { take(cost.next); });
    }
    cost.allocations = static_cast<double>(testing::allocations() - allocations);
  };
  run(2 * window_ticks);
  run(5 * window_ticks);
  cost.bytes = heap_in_use() - heap;
  return cost;
}

void measure_captures(Server& server, Crowd& crowd, Tick tick, Figures& figures) {
  Laps laps;
  std::optional<Snapshot> snapshot;
  for (int n = 0; n < 100; ++n, ++tick) {
    crowd.tick();
    snapshot.reset();
    laps.time([&] {
      server.capture(snapshot);
      server.take_all(tick, crowd);
    });
  }
  figures["capture_tick"] = laps.mean();

  const Replay replay = must(snapshot.value().cut());
  const Vec3 recorded = must(replay.sample({}, replay.last_tick())).value().position;
  insist(replay.ticks() == window_ticks &&
             std::abs(recorded.x - crowd.samples()[0].position.x) < 0.001,
         "the capture is not of the last minute");
}

void measure_box(Crowd crowd, Figures& figures) {
  Server server{crowd};
  server.start_box();
  Cost cost = run_warm(crowd, [&](Tick tick) { server.take_all(tick, crowd); });
  figures.insert({{"tick", cost.laps.mean()},
                  {"tick_p99", cost.laps.percentile(99)},
                  {"bytes", cost.bytes},
                  {"allocations", cost.allocations},
                  {"moving", static_cast<double>(crowd.changed().size())}});
  measure_captures(server, crowd, cost.next, figures);
}

void measure_changes(Crowd crowd, Figures& figures) {
  Server server{crowd};
  server.start_box();
  figures["changes_tick"] =
      run_warm(crowd, [&](Tick tick) { server.take_changes(tick, crowd); }).laps.mean();
}

void measure_deques(Crowd crowd, Figures& figures) {
  Deques deques;
  Cost cost = run_warm(crowd, [&](Tick tick) { deques.take(tick, crowd.samples()); });
  figures.insert({{"deques_tick", cost.laps.mean()},
                  {"deques_tick_p99", cost.laps.percentile(99)},
                  {"deques_bytes", cost.bytes}});
}

void measure_memcpy(Crowd crowd, Figures& figures) {
  std::vector<Sample> copy(crowd.samples().size());
  const auto take = [&](Tick /*tick*/) {
    std::memcpy(copy.data(), crowd.samples().data(), crowd.samples().size_bytes());
  };
  figures["memcpy_tick"] = run_warm(crowd, take).laps.mean();
  insist(std::ranges::equal(copy, crowd.samples()), "the copy differs");
}

}  // namespace

Figures measure_ring(std::size_t scale) {
  const Crowd crowd{100 * scale, 2500 * scale};
  Figures figures;
  measure_box(crowd, figures);
  if (scale == 1) {
    measure_changes(crowd, figures);
    measure_memcpy(crowd, figures);
  }
  measure_deques(crowd, figures);
  return figures;
}

}  // namespace afterimage::bench
