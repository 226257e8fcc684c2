#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>

#include <afterimage/black_box.hpp>

#include "measure.hpp"
#include "support/allocations.hpp"
#include "support/crowd.hpp"

namespace afterimage::testing {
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
    sure(feed_.commit({-1}));
    box_.emplace(feed_, BlackBoxOptions{.max_entities = 20'000, .max_bytes = 1 << 30});
  }

  void take_all(Tick tick, const Crowd& crowd) {
    const std::span samples = crowd.samples();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      feed_.update(ids_[i], samples[i]);
    }
    sure(feed_.commit(tick));
  }

  void take_changes(Tick tick, const Crowd& crowd) {
    for (const std::size_t i : crowd.changed()) {
      feed_.update(ids_[i], crowd.samples()[i]);
    }
    sure(feed_.commit(tick));
  }

  void capture(std::optional<Snapshot>& into) {
    sure(box_.value().capture(ids_.front(), {}, [&](Snapshot taken) { into = std::move(taken); }));
  }

 private:
  Feed feed_;
  std::vector<ActorId> ids_;
  std::optional<BlackBox> box_;
};

/// One way to take a crowd's ticks, and what it has cost.
class Contender {
 public:
  using Take = std::function<void(Tick, const Crowd&)>;

  /// Runs for two windows, to fill and warm what it keeps.
  Contender(Crowd crowd, Take take) : crowd_{std::move(crowd)}, take_{std::move(take)} {
    const double heap = heap_in_use();
    run(2 * window_ticks);
    bytes = heap_in_use() - heap;
    laps.forget();
    allocations = 0;
  }

  void run(std::size_t ticks) {
    const std::size_t before = testing::allocations();
    for (std::size_t n = 0; n < ticks; ++n, ++next_) {
      crowd_.tick();
      laps.time([this] { take_(next_, crowd_); });
    }
    allocations += static_cast<double>(testing::allocations() - before);
  }

  const Crowd& crowd() const { return crowd_; }

  Laps laps;
  double bytes = 0;
  double allocations = 0;

 private:
  Crowd crowd_;
  Take take_;
  Tick next_;
};

/// The ticks in which a capture is asked for and handed over.
double measure_captures(Server& server, Contender& box) {
  Laps laps;
  std::optional<Snapshot> snapshot;
  for (int n = 0; n < 100; ++n) {
    snapshot.reset();
    laps.time([&] { server.capture(snapshot); });
    box.run(1);
  }
  const Replay replay = sure(snapshot.value().cut());
  const Vec3 recorded = sure(replay.sample({}, replay.last_tick())).value().position;
  insist(std::cmp_equal(replay.ticks(), window_ticks) &&
             std::abs(recorded.x - box.crowd().samples().front().position.x) < 0.001,
         "the capture is not of the last minute");
  return laps.mean() + box.laps.mean();
}

}  // namespace

Figures measure_ring(std::size_t mobs) {
  const Crowd crowd{mobs / 25, mobs};
  Server told_all{crowd};
  Server told_changes{crowd};
  Deques plain;
  std::vector<Sample> copy(crowd.samples().size());

  Contender box{crowd, std::bind_front(&Server::take_all, &told_all)};
  Contender changes{crowd, std::bind_front(&Server::take_changes, &told_changes)};
  Contender deques{crowd, [&](Tick tick, const Crowd& now) { plain.take(tick, now.samples()); }};
  Contender copying{crowd, [&](Tick /*tick*/, const Crowd& now) {
                      std::memcpy(copy.data(), now.samples().data(), now.samples().size_bytes());
                    }};
  // They take turns, so that a busy host slows them alike.
  for (std::size_t round = 0; round < 300'000 / mobs; ++round) {
    for (Contender* contender : {&box, &changes, &deques, &copying}) {
      contender->run(100);
    }
  }

  Figures figures{{"tick", box.laps.mean()},
                  {"tick_p99", box.laps.percentile(99)},
                  {"bytes", box.bytes},
                  {"allocations", box.allocations},
                  {"changes_tick", changes.laps.mean()},
                  {"deques_tick", deques.laps.mean()},
                  {"deques_tick_p99", deques.laps.percentile(99)},
                  {"deques_bytes", deques.bytes},
                  {"memcpy_tick", copying.laps.mean()}};
  box.laps.forget();
  figures["capture_tick"] = measure_captures(told_all, box);
  return figures;
}

}  // namespace afterimage::testing
