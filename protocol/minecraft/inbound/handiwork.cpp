#include "minecraft/inbound/handiwork.hpp"

#include <cstddef>
#include <string_view>

#include "minecraft/names.hpp"

namespace afterimage::minecraft::inbound {
namespace {

constexpr std::size_t max_attempts = 16;
constexpr std::int64_t ticks_to_come_about = 10;

std::string_view block_name(std::string_view state) {
  return without_namespace(without_properties(state));
}

/// What a broken block leaves behind.
bool is_vacant(std::string_view state) {
  const std::string_view name = block_name(state);
  return name == "air" || name == "cave_air" || name == "water" || name == "lava";
}

}  // namespace

void Handiwork::attempt(Deed deed, BlockPos at, WorldId world, const Feed& feed, Tick now) {
  const std::optional<std::string_view> was = feed.block_at(at, world);
  if (!was || (deed == Deed::breaking && is_vacant(*was))) {
    return;
  }
  std::erase_if(attempts_, [at](const Attempt& earlier) { return earlier.at == at; });
  if (attempts_.size() == max_attempts) {
    attempts_.pop_front();
  }
  attempts_.push_back({deed, at, world, std::string{*was}, now});
}

void Handiwork::end_tick(ActorId player, Feed& feed, Tick now) {
  for (auto next = attempts_.begin(); next != attempts_.end();) {
    const std::string is{feed.block_at(next->at, next->world).value_or(next->was)};
    const bool placing = next->deed == Deed::placing;
    // A door that only opens is the same block.
    const bool changed = block_name(is) != block_name(next->was);
    if (changed && is_vacant(is) != placing) {
      feed.mark({.kind = marks::block,
                 .actor = player,
                 .place = next->at.corner() + Vec3{0.5, 0.5, 0.5},
                 .numbers = {placing ? 1.0 : 0.0},
                 .text = placing ? is : next->was},
                next->world);
    }
    next = changed || now - next->tick >= ticks_to_come_about ? attempts_.erase(next)
                                                              : std::next(next);
  }
}

}  // namespace afterimage::minecraft::inbound
