#pragma once

#include <functional>
#include <string>

#include <afterimage/feed.hpp>

namespace game {

/// Stands in for a server, and writes a feed. For a minute and a half nothing happens. Then, while
/// a vanished moderator looks on and a bystander chats far away:
///
///   1800  Runner runs east over grass, with Hunter behind
///   1860  a pearl takes Runner 50 blocks on
///   1900  both take a portal to the Nether
///   1960  an explosion leaves a crater there
///   2000  Runner dies
class Chase {
 public:
  static constexpr afterimage::Tick end{2100};

  Chase(afterimage::Feed& feed, std::function<void(afterimage::ActorId)> on_death,
        const std::function<void(afterimage::Uuid)>& on_vanish);

  void play(afterimage::Tick tick);

 private:
  void lay(afterimage::WorldId world, int level, const std::string& block);
  void explode(afterimage::BlockPos centre);
  void move(afterimage::Tick tick);

  afterimage::Feed* feed_;
  std::function<void(afterimage::ActorId)> on_death_;
  afterimage::WorldId overworld_;
  afterimage::WorldId nether_;
  afterimage::WorldId here_;
  afterimage::Vec3 place_{0.5, 64, 0.5};  // Runner's.
  afterimage::ActorId runner_;
  afterimage::ActorId hunter_;
  afterimage::ActorId moderator_;
  afterimage::ActorId bystander_;
};

}  // namespace game
