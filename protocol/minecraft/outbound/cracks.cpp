#include "minecraft/outbound/cracks.hpp"

#include <algorithm>
#include <cstddef>

namespace afterimage::minecraft {
namespace {

constexpr std::size_t max_cracks = 512;
constexpr std::int32_t mended = -1;
/// For cracks that are nobody's. It is far from the ids that servers and plugins give entities.
constexpr std::int32_t first_spare_key = -0x5A00'0000;

}  // namespace

void Cracks::show(std::optional<Miner> miner, BlockPos at, std::int32_t stage) {
  auto crack = std::ranges::find_if(cracks_, [&](const Crack& one) {
    return miner ? one.miner == miner->actor : !one.miner && one.at == at;
  });
  if (crack == cracks_.end()) {
    if (cracks_.size() == max_cracks) {
      mend(cracks_.front().at);
    }
    crack = cracks_.insert(cracks_.end(), miner ? Crack{miner->actor, miner->entity}
                                                : Crack{.key = first_spare_key + keys_made_++});
  }
  crack->at = at;
  send(*crack, stage);
}

template <class Which>
void Cracks::mend_if(Which which) {
  for (const Crack& crack : cracks_) {
    if (which(crack)) {
      send(crack, mended);
    }
  }
  std::erase_if(cracks_, which);
}

void Cracks::mend(BlockPos at) {
  mend_if([at](const Crack& crack) { return crack.at == at; });
}

void Cracks::mend(ActorIndex miner) {
  mend_if([miner](const Crack& crack) { return crack.miner == miner; });
}

void Cracks::mend_all() {
  mend_if([](const Crack&) { return true; });
}

void Cracks::send(const Crack& crack, std::int32_t stage) {
  outlet_->bundle(clientbound::Play::block_break_animation, [&](PacketWriter& out) {
    out.varint(crack.key);
    out.position(crack.at);
    out.fixed(static_cast<std::int8_t>(stage));
  });
}

}  // namespace afterimage::minecraft
