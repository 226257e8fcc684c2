#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <afterimage/forwarder.hpp>
#include <afterimage/model.hpp>

namespace afterimage {

/// Stands between a playback and a sink whose `block` changes the game's real world. It spreads the
/// changes over ticks, and when the scene or the playback ends, it puts back what was there before.
/// Everything else passes straight through.
///
/// It is used on the playback's thread, and cannot fail. Two that cover the same blocks must end in
/// the opposite order to that in which they began.
class Solid final : public Forwarder {
 public:
  static constexpr std::size_t blocks_a_tick = 8000;

  /// What the real world has at a place.
  using Read = std::function<std::string(BlockPos at)>;

  /// `world` must outlive it.
  Solid(Sink& world, Read read) : Forwarder{world}, read_{std::move(read)} {}
  Solid(const Solid&) = delete;
  Solid& operator=(const Solid&) = delete;
  /// Puts back all that is left, however many that is. To keep to the limit, wait for `settled`.
  ~Solid() override;

  /// Changes the world, oldest first. Call it once a tick, after `Playback::advance`.
  void tick();
  /// Whether `tick` has nothing to do.
  bool settled() const { return due_.empty(); }

  void scene(const Scene& scene, BlockPos anchor) override;
  void block(BlockPos at, std::string_view block) override;
  void close() override;

 private:
  struct Place {
    std::string original;
    std::optional<std::string> wanted;  // Absent if it is to be put back.
    bool due = false;
  };

  void want(BlockPos at, Place& place, std::optional<std::string> block);
  void undo();

  Read read_;
  std::map<BlockPos, Place> places_;
  std::deque<BlockPos> due_;
};

}  // namespace afterimage
