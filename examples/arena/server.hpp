#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <afterimage/black_box.hpp>
#include <afterimage/channel.hpp>
#include <afterimage/feed.hpp>
#include <afterimage/referee.hpp>
#include <afterimage/replicator.hpp>
#include <afterimage/rewind.hpp>

#include "game.hpp"
#include "network.hpp"
#include "tally.hpp"

namespace arena {

/// Runs the game, and writes it to one feed. The snapshots, the rewinding of shots, the recording
/// and the clip all come of that.
class Server {
 public:
  /// `connections` has one for each seat, and must outlive it.
  Server(afterimage::Adapter adapter, std::span<Connection> connections);

  /// With `glitch`, a fighter slips by a centimetre for no reason: a desync, for tools to find.
  afterimage::Result<> tick(Tick now, bool glitch);

  /// Makes a clip of the next kill.
  void want_clip() { wants_clip_ = true; }
  afterimage::Result<afterimage::Replay> clip();
  afterimage::Result<afterimage::Replay> stop() { return recorder_.stop(); }

  Tallies tallies() const;

 private:
  struct Player {
    Connection* connection;
    Tally* tally;
    afterimage::ActorId id;
    afterimage::Replicator replicator;
    afterimage::Referee referee;
    std::map<Tick, Command> waiting;
    std::optional<Command> command;  // This tick's, if it came in time.
    Tick last_claim;
    Tick born;
  };

  static afterimage::Result<> listen(Player& player, Tick now);
  void judge(std::size_t seat, const Shot& shot, Tick now);
  void respawn(Hit kill, Vec3 fell_at, Tick now);
  void describe(Tick now);
  std::optional<Fighter> correction_for(std::size_t seat, Tick now);
  void send(std::size_t seat, Tick now);

  Game game_;
  Orders orders_;
  std::vector<Player> players_;
  Tallies tallies_;

  afterimage::Feed feed_;
  afterimage::Channel channel_;
  afterimage::Recorder recorder_;
  afterimage::BlackBox box_{feed_};
  afterimage::Rewind rewind_{box_, std::chrono::milliseconds{500}};
  bool wants_clip_ = false;
  std::optional<afterimage::Snapshot> clip_;
};

}  // namespace arena
