#include "minecraft/outbound/sky.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

/// A sky, and what it sends a client of 770.
struct Window {
  std::string changes() {
    sky.send_changes();
    outlet.end_bundle();
    return std::exchange(heard, {});
  }

  void hear(PacketReader in) {
    const auto kind = version.named<clientbound::Play>(in.varint());
    if (kind == clientbound::Play::update_time) {
      const auto age = in.fixed<std::int64_t>();
      heard += fmt::format("time {} at age {}; ", in.fixed<std::int64_t>(), age);
      CHECK_FALSE(in.boolean());
    } else if (kind == clientbound::Play::game_state_change) {
      const int event = in.byte();
      heard += fmt::format("event {} {}; ", event, in.fixed<float>());
    }
    CHECK(in.done());
  }

  const Version& version = *Version::find(770);
  std::string heard;
  Outlet outlet{version, [this](ByteView packet) { hear(PacketReader{packet}); }};
  Sky sky{outlet, RegistryIds::ours(version)};
};

TEST_CASE("a sky sends only what changed, and is a clear noon where nothing is recorded") {
  Window window;
  CHECK(window.changes().empty());
  window.sky.enter();
  CHECK(window.changes() == "time 6000 at age 0; ");

  window.sky.end_tick();
  window.sky.track(tracks::time, 13'000.0);
  window.sky.track(tracks::rain, 0.5);
  CHECK(window.changes() == "time 13000 at age 1; event 1 0; event 7 0.5; ");
  window.sky.track(tracks::rain, 0.5);
  window.sky.track(tracks::tps, 19.0);
  CHECK(window.changes().empty());

  window.sky.track(tracks::time, {});
  window.sky.track(tracks::rain, {});
  CHECK(window.changes() == "time 6000 at age 1; event 2 0; event 7 0; ");
}

TEST_CASE("a new world is sent the whole sky, with odd values brought into range") {
  Window window;
  window.sky.enter();
  window.sky.track(tracks::time, -1000.0);
  window.sky.track(tracks::thunder, 7.0);
  const std::string first = window.changes();
  window.sky.enter();

  CHECK(first == "time 191000 at age 0; event 8 1; ");
  CHECK(window.changes() == first);
}

}  // namespace
}  // namespace afterimage::minecraft
