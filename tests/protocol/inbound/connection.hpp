#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/adapter_file.hpp>
#include <afterimage/feed.hpp>

#include "minecraft/inbound/decoder.hpp"
#include "packets.hpp"

namespace afterimage::testing {

using Unread = std::map<std::string, std::uint64_t>;
using Kinds = std::vector<std::string>;

/// Absent unless the track holds a number. With no owner it is the world's.
std::optional<double> number_in(const Replay& replay, std::optional<ActorIndex> owner,
                                std::string_view track, int tick);

/// A client that has joined a server, and a recording of all that it is sent. Ticks count from 0.
/// Asking about the recording ends it.
class Connection : public Packets {
 public:
  explicit Connection(int protocol);

  void send(const Bytes& bytes) { decoder_.read(bytes); }
  template <class Kind, class... Fields>
  void send(Kind kind, const Fields&... values) {
    send(packet(kind, values...));
  }
  void add_player(int entity, const char* name, Vec3 at = {});
  /// Ends a tick.
  void tick();
  void wait(int ticks);

  const minecraft::Decoder& decoder() const { return decoder_; }
  const Unread& unread() const { return decoder_.tally().unread; }
  /// In the world that the player is in. `none` where no ground is loaded.
  std::string block_at(BlockPos at) const;

  const Replay& replay();
  ActorIndex index(int entity);
  const Actor& actor(int entity) { return replay().actor(index(entity)); }
  std::optional<Sample> sample(int entity, int tick);
  /// A track that holds a name, or `actor` if it holds an actor. Otherwise empty.
  std::string track(int entity, std::string_view name, int tick);
  std::vector<RecordedMark> marks();
  Kinds mark_kinds();

 private:
  Feed feed_{20, minecraft_adapter()};
  minecraft::Realm realm_{feed_};
  minecraft::Decoder decoder_;
  std::optional<Recorder> recorder_;
  Tick tick_;
  std::optional<Replay> replay_;
};

}  // namespace afterimage::testing
