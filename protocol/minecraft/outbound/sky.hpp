#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/model.hpp>

#include "minecraft/outbound/outlet.hpp"
#include "minecraft/registry_ids.hpp"

namespace afterimage::minecraft {

/// One client's time of day and weather: as recorded, or else a clear noon.
///
/// The client's clock is kept stopped and is set at each change, so that the sky follows a
/// playback at any speed, either way, and stays put in a pause.
class Sky {
 public:
  /// `outlet` and `ids` must outlive it.
  Sky(Outlet& outlet, const RegistryIds& ids) : outlet_{&outlet}, ids_{&ids} {}

  /// Takes any track of the world.
  void track(std::string_view name, const Value<ActorIndex>& value);

  /// The client is in a new world, which knows nothing of the last one's sky.
  void enter();
  /// Adds what the client lacks to the open bundle. Before `enter` that is nothing.
  void send_changes();
  /// Call it every 50 ms. To set a client's clock is also to set its world's age, and clouds and
  /// beacons would jump if that were not the age that it has counted to.
  void end_tick() { ++age_; }

 private:
  static constexpr std::int64_t noon = 6000;

  struct Outlook {
    std::optional<std::int64_t> time;
    float rain = 0;
    float thunder = 0;
  };

  void send_time() const;
  void send_event(std::uint8_t event, float level = 0) const;

  Outlet* outlet_;
  const RegistryIds* ids_;
  Outlook wanted_{.time = noon};
  std::optional<Outlook> sent_;
  std::int64_t age_ = 0;
};

}  // namespace afterimage::minecraft
