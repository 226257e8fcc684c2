#include "connection.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

/// From 775 the sky's clock is the second, so that its id is not taken for granted.
void name_clocks(Connection& client) {
  client.send(Play::start_configuration);
  client.send(
      client.registry("minecraft:world_clock", {"minecraft:the_end", "minecraft:overworld"}));
  client.send(Configuration::finish_configuration);
  client.send(client.login());
}

void set_clock(Connection& client, I64 age, int time, bool runs) {
  if (client.since(775)) {
    client.send(Play::update_time, age, 2, 1, time, 0.0F, runs ? 1.0F : 0.0F, 0, 77, 0.0F, 1.0F);
  } else if (client.since(768)) {
    client.send(Play::update_time, age, I64{time}, runs);
  } else {
    client.send(Play::update_time, age, I64{runs ? time : -time});
  }
}

std::optional<double> of_world(Connection& client, std::string_view track, int tick) {
  return number_in(client.replay(), std::nullopt, track, tick);
}

TEST_CASE("the time of day is recorded, whether it runs or stands") {
  Connection client{GENERATE(range(767, 776))};
  name_clocks(client);
  client.tick();
  set_clock(client, 500, 30'000, true);
  client.tick();
  set_clock(client, 501, 18'000, false);

  CHECK(client.unread().empty());
  CHECK_FALSE(of_world(client, tracks::time, 0));
  CHECK(of_world(client, tracks::time, 1) == 30'000);
  CHECK(of_world(client, tracks::time, 2) == 18'000);
}

TEST_CASE("from 775 a clock runs on by the world's age, at its own rate, into the next world") {
  Connection client{775};
  const float rate = GENERATE(0.0F, 0.5F, 1.0F);
  name_clocks(client);
  client.send(Play::update_time, I64{500}, 1, 1, 1000, 0.5F, rate);
  client.wait(20);
  client.send(client.respawn("minecraft:the_nether", 1));
  client.send(client.respawn("minecraft:overworld", 0));
  client.send(Play::update_time, I64{520}, 0);

  CHECK(of_world(client, tracks::time, 20) == 1000 + 20 * rate);
}

TEST_CASE("a time that is sent in every tick is noted once a second") {
  Connection client{770};
  for (int tick = 0; tick <= 40; ++tick) {
    set_clock(client, tick, 1000 + tick, false);
    client.tick();
  }

  for (int tick = 0; tick <= 40; ++tick) {
    CHECK(of_world(client, tracks::time, tick) == 1000 + tick / 20 * 20);
  }
}

TEST_CASE("rain and thunder are as a client has them, and a new world is dry") {
  Connection client{GENERATE(767, 775)};
  client.send(Play::game_state_change, U8{1}, 0.0F);
  client.send(Play::game_state_change, U8{7}, 0.21F);
  client.send(Play::game_state_change, U8{8}, 9.0F);
  client.tick();
  client.send(Play::game_state_change, U8{2}, 0.0F);  // How plugins give one player rain.
  client.tick();
  client.send(client.login());

  CHECK(of_world(client, tracks::rain, 0) == 0.21);
  CHECK(of_world(client, tracks::thunder, 0) == 1);
  CHECK(of_world(client, tracks::rain, 1) == 1);
  CHECK_FALSE(of_world(client, tracks::rain, 2));
  CHECK_FALSE(of_world(client, tracks::thunder, 2));
}

}  // namespace
}  // namespace afterimage::testing
