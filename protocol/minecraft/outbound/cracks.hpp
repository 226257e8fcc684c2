#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// The cracks that one client sees in blocks that are being mined. It keeps each until told not to.
class Cracks {
 public:
  struct Miner {
    ActorIndex actor;
    std::int32_t entity;
  };

  /// `outlet` must outlive it.
  explicit Cracks(Outlet& outlet) : outlet_{&outlet} {}

  /// `stage` is from 0 to 9. A miner cracks one block at a time.
  void show(std::optional<Miner> miner, BlockPos at, std::int32_t stage);
  void mend(BlockPos at);
  void mend(ActorIndex miner);
  void mend_all();

 private:
  struct Crack {
    std::optional<ActorIndex> miner;
    std::int32_t key;  // What the client files it under.
    BlockPos at;
  };

  template <class Which>
  void mend_if(Which which);
  void send(const Crack& crack, std::int32_t stage);

  Outlet* outlet_;
  std::vector<Crack> cracks_;
  std::uint16_t keys_made_ = 0;
};

}  // namespace afterimage::minecraft
