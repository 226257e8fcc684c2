#include <cmath>

#include "connection.hpp"
#include "testing.hpp"

namespace afterimage::testing::traits {
namespace {

constexpr int ann = 1;
constexpr int zombie = 2;
constexpr int arrow = 3;

struct Yard : Connection {
  explicit Yard(int protocol) : Connection{protocol} {
    add_player(ann, "Ann");
    send(spawn(zombie, "zombie"));
    send(spawn(arrow, "arrow"));
  }

  template <class... Fields>
  void attribute(std::string_view name, const Fields&... values) {
    send(Play::entity_update_attributes, ann, 1, version().attributes().id(name).value(),
         values...);
  }

  void effect(std::string_view name, int amplifier, int ticks) {
    send(Play::entity_effect, ann, version().effects().id(name).value(), amplifier, ticks, U8{6});
  }

  void strike(int victim) { send(Play::damage_event, victim, 0, ann + 1, ann + 1, false); }
  void push(int entity, I16 x) { send(Play::entity_velocity, entity, x, I16{0}, I16{0}); }

  std::optional<double> number(std::string_view track, int tick) {
    return number_in(replay(), index(ann), track, tick);
  }

  /// The tick and the x of each.
  std::vector<std::pair<std::int64_t, double>> knocks() {
    std::vector<std::pair<std::int64_t, double>> found;
    for (const RecordedMark& mark : marks()) {
      if (mark.kind == marks::knockback) {
        found.emplace_back(mark.tick.count, mark.number(0));
      }
    }
    return found;
  }
};

TEST_CASE("an attribute's modifiers add, then add shares, then multiply, in any order") {
  Yard yard{GENERATE(range(767, 776))};
  yard.attribute("entity_interaction_range", 3.0, 5, "a", 1.0, 2, "b", 0.25, 1, "c", 1.0, 0, "d",
                 0.25, 1, "e", -0.25, 2);
  yard.attribute("knockback_resistance", 0.0, 1, "boots", double{0.1F}, 0);

  CHECK(yard.unread().empty());
  CHECK(yard.number(tracks::reach, 0) == 9);  // (3 + 1) * (1 + 0.25 + 0.25) * 2 * 0.75
  CHECK(yard.number(tracks::knockback_resistance, 0) == 0.1);
}

TEST_CASE("an attribute is kept within the game's range, and has no track while it is as usual") {
  Yard yard{770};
  for (const double scale : {1.0, 100.0, std::nan(""), 1.0}) {
    yard.attribute("scale", scale, 0);
    yard.tick();
  }

  CHECK_FALSE(yard.number(tracks::scale, 0));
  CHECK(yard.number(tracks::scale, 1) == 16);
  CHECK(yard.number(tracks::scale, 2) == 0.0625);
  CHECK_FALSE(yard.number(tracks::scale, 3));
}

TEST_CASE("an effect lasts until it is removed or runs out, and a new one starts its time afresh") {
  Yard yard{GENERATE(range(767, 776))};
  yard.effect("speed", 1, 3);
  yard.effect("strength", 0, 2);
  yard.effect("slowness", 0, -1);
  yard.tick();
  yard.effect("strength", 2, 4);
  yard.wait(5);
  yard.send(Play::remove_entity_effect, ann, yard.version().effects().id("slowness").value());

  CHECK(yard.number("effect/minecraft:speed", 2) == 2);
  CHECK_FALSE(yard.number("effect/minecraft:speed", 3));
  CHECK(yard.number("effect/minecraft:strength", 4) == 3);
  CHECK_FALSE(yard.number("effect/minecraft:strength", 5));
  CHECK(yard.number("effect/minecraft:slowness", 5) == 1);
  CHECK_FALSE(yard.number("effect/minecraft:slowness", 6));
}

TEST_CASE("an unsound attribute or effect changes nothing") {
  Yard yard{770};
  yard.attribute("scale", 2.0, 1, "a", 1.0, 3);
  yard.send(Play::entity_effect, ann, 9999, 0, 20, U8{0});

  CHECK(yard.unread() == Unread{{"entity_effect", 1}, {"entity_update_attributes", 1}});
  CHECK_FALSE(yard.number(tracks::scale, 0));
}

TEST_CASE("knockback is the first velocity after a blow, and no other") {
  Yard yard{770};
  yard.push(zombie, 100);
  yard.tick();
  yard.strike(zombie);
  yard.strike(arrow);
  yard.push(arrow, 200);
  yard.tick();
  yard.push(zombie, 300);
  yard.push(zombie, 3200);  // A plugin's, which overrules the game's.
  yard.tick();
  yard.push(zombie, 400);
  yard.tick();
  yard.strike(zombie);
  yard.wait(3);
  yard.push(zombie, 500);

  CHECK(yard.knocks() == decltype(yard.knocks()){{2, 0.4}});
}

TEST_CASE("the velocity that follows a fall is no knockback, but that after a blast is") {
  Yard yard{770};
  yard.send(Play::start_configuration);
  yard.send(yard.registry("minecraft:damage_type", {"minecraft:fall", "minecraft:explosion"}));
  yard.send(Configuration::finish_configuration);
  yard.send(yard.login());
  yard.send(yard.spawn(zombie, "zombie"));
  for (const int type : {0, 1}) {
    yard.send(Play::damage_event, zombie, type, 0, 0, false);
    yard.push(zombie, 8000);
    yard.tick();
  }

  CHECK(yard.knocks() == decltype(yard.knocks()){{1, 1}});
}

}  // namespace
}  // namespace afterimage::testing::traits
