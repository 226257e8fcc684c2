#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <afterimage/receiver.hpp>
#include <afterimage/replicator.hpp>

#include "testing.hpp"

using namespace afterimage;
using namespace afterimage::testing;
using namespace std::chrono_literals;

namespace {

using Packet = std::vector<std::uint8_t>;

Packet copy_of(std::span<const std::uint8_t> bytes) {
  return {bytes.begin(), bytes.end()};
}

/// A server and a client, at 100 ticks a second and with no time between them. The viewer stands at
/// the origin, and is not sent. So the client shows ten ticks ago.
struct Connection {
  explicit Connection(const ReplicatorOptions& sending = {}, const ReceiverOptions& receiving = {})
      : replicator{feed, viewer, sending}, receiver{100, receiving} {}

  ActorId add(double x, WorldId world = {}) {
    return feed.add({.kind = "bot"}, {.position = {x, 0, 0}}, world);
  }
  void put(ActorId actor, double x) { feed.update(actor, {.position = {x, 0, 0}}); }

  Packet commit() {
    must(feed.commit(++now));
    return copy_of(replicator.snapshot());
  }

  Packet tick(bool arrives = true) {
    Packet packet = commit();
    if (arrives) {
      must(receiver.receive(packet));
      must(replicator.acknowledge(receiver.acknowledgement()));
    }
    draw(10ms);
    return packet;
  }

  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      tick();
    }
  }

  /// Until `last`, puts the actor at a tenth of each tick's number.
  void walk(ActorId actor, std::int64_t last, bool arrives = true) {
    while (now.count < last) {
      put(actor, static_cast<double>(now.count + 1) / 10);
      tick(arrives);
    }
  }

  void draw(std::chrono::nanoseconds elapsed) {
    shown.clear();
    for (const Replica& replica : receiver.advance(elapsed)) {
      shown[replica.id] = replica;
    }
  }

  double x_of(ActorId actor) const { return shown.at(actor).sample.position.x; }

  Feed feed{100};
  ActorId viewer = feed.add({}, {.presence = Presence::spectating});
  Replicator replicator;
  Receiver receiver;
  Tick now;
  std::map<ActorId, Replica> shown;
};

}  // namespace

TEST_CASE("snapshots and acknowledgements are the bytes that the manual gives") {
  Connection link;
  Sample sample{.position = {1, 0, -0.002}, .yaw = 90, .health = 1};
  const ActorId bot = link.feed.add({.kind = "bot"}, sample);

  // clang-format off
  CHECK(link.tick() == Packet{
      2, 0, 1,                          // Tick 1; no baseline; one update,
      0xB5, 0x4C, 1,                    // of gap, x, z, yaw, health, leapt and identity; slot 1.
      2, 0x80, 0x20, 3, 'b', 'o', 't',  // Generation 2, 4,096 steps, and the kind.
      0xD0, 0x0F, 3, 0x80, 0x10,        // 1,000 mm, -2 mm, 1,024 steps.
      2, 0});                           // A health of 1; it arrived now.
  // clang-format on
  CHECK(copy_of(link.receiver.acknowledgement()) == Packet{2, 0, 0, 0, 0});

  sample.position.x = 1.05;
  link.feed.update(bot, sample);
  CHECK(link.tick(false) == Packet{4, 1, 1, 0x05, 1, 100});

  // Against tick 1 still, since tick 2 was lost.
  sample.position.x = 0.99;
  link.feed.update(bot, sample);
  CHECK(link.tick() == Packet{6, 2, 1, 0x05, 1, 19});
  CHECK(copy_of(link.receiver.acknowledgement()) == Packet{6, 0, 0, 0, 2});

  CHECK(link.tick() == Packet{8, 1, 1, 0x81, 0x30, 1, 0});  // Still, and held until now.
  CHECK(link.tick() == Packet{10, 1, 0});
  link.feed.remove(bot);
  CHECK(link.tick() == Packet{12, 1, 1, 0x81, 0x80, 0x01, 1});
  CHECK(link.tick() == Packet{14, 1, 0});

  const Bandwidth& bandwidth = link.replicator.bandwidth();
  CHECK(bandwidth.snapshots == 7);
  CHECK(bandwidth.bytes == 20 + 6 + 6 + 7 + 3 + 7 + 3);
  CHECK(bandwidth.updates == 3);
  CHECK(bandwidth.time.count() == Approx(0.06));
}

TEST_CASE("an actor is sent at full rate within 100 units, a quarter to 500, and not beyond") {
  const auto [x, expected] =
      GENERATE(table<double, std::uint64_t>({{100, 40}, {100.01, 10}, {500, 10}, {500.01, 0}}));
  Connection link;
  const ActorId bot = link.add(x);
  link.run(4);
  const std::uint64_t before = link.replicator.bandwidth().updates;
  for (int i = 1; i <= 40; ++i) {
    link.feed.update(bot, {.position = {x, 0, 0}, .yaw = static_cast<float>(i)});
    link.tick();
  }
  CHECK(link.replicator.bandwidth().updates - before == expected);
  CHECK(link.shown.contains(bot) == (expected > 0));
}

TEST_CASE("not a byte tells of spectators, the dead, other worlds, or those of priority 0") {
  Connection empty;
  Connection link;
  link.feed.add({}, {.presence = Presence::spectating});
  link.feed.add({}, {.presence = Presence::dead});
  link.add(1, link.feed.world("elsewhere"));
  const ActorId hidden = link.add(1);
  link.replicator.prioritise(hidden, 0);
  for (int i = 0; i < 5; ++i) {
    link.put(hidden, i);
    CHECK(link.tick() == empty.tick());
  }
}

TEST_CASE("an actor that may no longer be seen goes, though word of it is lost") {
  Connection link;
  const ActorId bot = link.add(1);
  link.run(20);
  REQUIRE(link.shown.contains(bot));

  SECTION("it is removed") {
    link.feed.remove(bot);
  }
  SECTION("it spectates") {
    link.feed.update(bot, {.presence = Presence::spectating});
  }
  SECTION("it is out of range") {
    link.put(bot, 501);
  }
  SECTION("it is hidden") {
    link.replicator.prioritise(bot, 0);
  }
  SECTION("the viewer leaves its world") {
    link.feed.transfer(link.viewer, link.feed.world("elsewhere"));
  }
  SECTION("the viewer is removed") {
    link.feed.remove(link.viewer);
  }

  link.tick(false);
  link.run(10);
  CHECK(link.shown.contains(bot));
  link.run(1);
  CHECK(link.shown.empty());
}

TEST_CASE("a budget is kept, is shared by priority, and starves nobody") {
  Connection link{{.budget = 128}, {.delay = 0ms, .max_extrapolation = 0ms}};
  std::vector<ActorId> bots;
  std::generate_n(std::back_inserter(bots), 100, [&] { return link.add(0); });
  link.replicator.prioritise(bots[50], 100);
  link.replicator.prioritise(bots[99], 0.25);

  std::map<ActorId, int> fresh;
  for (int i = 1; i <= 300; ++i) {
    for (const ActorId bot : bots) {
      link.put(bot, i / 10.0);
    }
    REQUIRE(link.tick().size() <= 128);
    for (const auto& [id, replica] : link.shown) {
      fresh[id] += i > 100 && link.x_of(id) == Approx(i / 10.0) ? 1 : 0;
    }
  }
  CHECK(fresh[bots[50]] == 200);
  for (const ActorId bot : bots) {
    CHECK(fresh[bot] >= (bot == bots[99] ? 8 : 35));
  }
  CHECK(fresh[bots[99]] * 3 < fresh[bots[0]]);
  CHECK(link.replicator.bandwidth().deferred > 300 * 70);
}

TEST_CASE("a kind that is longer than the budget goes out alone") {
  Connection link{{.budget = 128}};
  const std::string kind(1024, 'k');
  const ActorId giant = link.feed.add({.kind = kind}, {});
  const ActorId bot = link.add(1);
  link.run(20);
  CHECK(link.shown.at(giant).kind == kind);
  CHECK(link.shown.at(bot).kind == "bot");
}

TEST_CASE("the client interpolates 100 ms behind, across what was lost") {
  Connection link;
  const ActorId bot = link.add(0);
  CHECK_FALSE(link.receiver.time());
  link.walk(bot, 20);
  link.walk(bot, 25, false);
  link.walk(bot, 32);
  link.draw(2500us);
  CHECK(*link.receiver.time() == Approx(22.25));
  CHECK(link.x_of(bot) == Approx(2.225));
  CHECK_FALSE(link.shown.at(bot).extrapolated);
}

TEST_CASE("the client extrapolates for 200 ms and no more") {
  Connection link;
  const ActorId bot = link.add(0);
  link.walk(bot, 20);
  link.walk(bot, 45, false);
  CHECK(link.x_of(bot) == Approx(3.5));
  CHECK(link.shown.at(bot).extrapolated);
  link.walk(bot, 90, false);
  CHECK(link.x_of(bot) == Approx(4));
}

TEST_CASE("an actor at rest costs nothing, is not guessed at, and does not set off early") {
  Connection link;
  const ActorId bot = link.add(0);
  link.walk(bot, 20);
  link.run(100);
  CHECK(link.tick().back() == 0);
  CHECK(link.x_of(bot) == 2);

  link.put(bot, 3);
  link.tick(false);
  link.put(bot, 4);
  link.run(9);
  CHECK(link.x_of(bot) == 2);
  link.run(1);
  CHECK(link.x_of(bot) == Approx(3));
}

TEST_CASE("nor does it set off early if later words of its rest were never acknowledged") {
  const bool late = GENERATE(false, true);
  Connection link;
  const ActorId bot = link.add(2);
  link.tick();
  must(link.receiver.receive(link.commit()));
  const Packet baseline = copy_of(link.receiver.acknowledgement());
  link.draw(10ms);
  const Packet straggler = link.tick(false);
  must(link.replicator.acknowledge(baseline));
  if (!late) {
    must(link.receiver.receive(straggler));
  }
  while (link.now.count < 20) {
    link.tick(false);
  }

  link.put(bot, 3);
  link.tick();
  must(link.receiver.receive(straggler));
  link.draw(50ms);
  CHECK(link.x_of(bot) == 2);
}

TEST_CASE("a very late snapshot does not bring back an actor that has gone") {
  Connection link;
  const ActorId bot = link.add(0);
  const Packet straggler = link.tick(false);
  link.feed.remove(bot);
  link.run(100);
  must(link.receiver.receive(straggler));
  link.run(1);
  CHECK(link.shown.empty());
}

TEST_CASE("an actor that changes its kind is the same body, and does not snap") {
  Connection link;
  const ActorId bot = link.add(0);
  link.walk(bot, 20);
  link.feed.describe(bot, {.kind = "tank"});
  link.walk(bot, 30);
  CHECK(link.shown.at(bot).kind == "bot");
  link.walk(bot, 31);
  CHECK(link.shown.at(bot).kind == "tank");
  CHECK_FALSE(link.shown.at(bot).teleported);
}

TEST_CASE("a teleport is never drawn as a journey, even if its own snapshot is lost") {
  const bool arrives = GENERATE(true, false);
  Connection link;
  const ActorId bot = link.add(0);
  link.walk(bot, 20);
  double x = 3;
  SECTION("it is marked") {
    link.feed.mark({.kind = marks::teleport, .actor = bot});
  }
  SECTION("it is too far to have walked") {
    x = 50;
  }
  SECTION("it is into another world, with the viewer") {
    link.feed.transfer(bot, link.feed.world("elsewhere"));
    link.feed.transfer(link.viewer, link.feed.world("elsewhere"));
  }
  link.put(bot, x);
  link.tick(arrives);
  link.run(9);

  link.draw(9ms);
  CHECK(link.x_of(bot) == 2);
  CHECK_FALSE(link.shown.at(bot).teleported);
  link.draw(2ms);
  CHECK(link.x_of(bot) == x);
  CHECK(link.shown.at(bot).teleported);
  link.draw(2ms);
  CHECK_FALSE(link.shown.at(bot).teleported);
}

TEST_CASE("the game says how far a body can go in a tick") {
  const auto [max_step, step, snaps] = GENERATE(table<double, double, bool>(
      {{20, 20, false}, {20, 21, true}, {1, 1, false}, {1, 2, true}, {-5, 1, true}}));
  CAPTURE(max_step, step);
  Connection link{{.max_step = max_step}};
  const ActorId bot = link.add(0);
  link.run(20);
  link.put(bot, step);
  link.run(10);

  link.draw(5ms);
  CHECK(link.x_of(bot) == Approx(snaps ? 0 : step / 2));
  link.draw(6ms);
  CHECK(link.x_of(bot) == step);
  CHECK(link.shown.at(bot).teleported == snaps);
}

TEST_CASE("a turn is drawn the short way round") {
  Connection link;
  const ActorId bot = link.feed.add({}, {.yaw = 170});
  link.tick();
  link.feed.update(bot, {.yaw = -160});
  link.run(10);
  link.draw(5ms);
  CHECK(link.shown.at(bot).sample.yaw == Approx(-175).margin(0.1));
}

TEST_CASE("the client's time leans towards a new lag, and jumps only if it is far out") {
  Connection link;
  link.run(20);
  link.draw(100ms);  // As if snapshots now took that much longer.
  for (int i = 0; i < 200; ++i) {
    const double before = *link.receiver.time();
    link.tick();
    REQUIRE(*link.receiver.time() - before == Approx(0.95));
  }
  CHECK(*link.receiver.time() == Approx(210));

  link.draw(1s);
  link.tick();
  CHECK(*link.receiver.time() == Approx(211));
}

TEST_CASE("with no acknowledgement for a long time, actors are sent whole") {
  Connection link;
  const ActorId bot = link.add(0);
  link.walk(bot, 20);
  link.walk(bot, 100, false);

  Receiver newcomer{100, {.delay = 0ms}};
  must(newcomer.receive(link.commit()));
  REQUIRE(newcomer.advance({}).size() == 1);
  CHECK(newcomer.advance({}).front().sample.position.x == 10);
}

TEST_CASE("bytes that are not for this connection are refused, and change nothing") {
  Connection link{{}, {.max_actors = 2}};
  const ActorId bot = link.add(0);
  link.walk(bot, 20);
  const Packet acknowledgement = copy_of(link.receiver.acknowledgement());
  link.put(bot, 5);
  Packet packet = link.commit();

  for (std::size_t size = 0; size < packet.size(); ++size) {
    CHECK(fails_with(link.receiver.receive(std::span{packet}.first(size)), "malformed"));
  }
  CHECK(fails_with(Receiver{100}.receive(packet), "another receiver"));
  packet.push_back(0);
  CHECK(fails_with(link.receiver.receive(packet), "malformed"));
  link.add(0);
  CHECK(fails_with(link.receiver.receive(link.commit()), "more than 2 actors"));
  CHECK(copy_of(link.receiver.acknowledgement()) == acknowledgement);

  CHECK(fails_with(link.replicator.acknowledge(Packet{2, 0}), "malformed"));
  CHECK(fails_with(link.replicator.acknowledge(Packet{100, 0, 0, 0, 0}), "never sent"));
}

TEST_CASE("there is one snapshot of a commit, and none once the feed is gone") {
  auto feed = std::make_unique<Feed>();
  Replicator replicator{*feed, feed->add({}, {})};
  CHECK(replicator.snapshot().empty());
  must(feed->commit({1}));
  CHECK_FALSE(replicator.snapshot().empty());
  CHECK(replicator.snapshot().empty());
  must(feed->commit({2}));
  feed.reset();
  CHECK(replicator.snapshot().empty());
}
