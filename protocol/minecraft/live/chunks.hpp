#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "minecraft/live/chunk_packet.hpp"
#include "minecraft/live/chunk_pool.hpp"
#include "minecraft/live/notes.hpp"

namespace afterimage::minecraft::live {

/// The chunks that a server has sent one client: each as it came, and what has changed in it since.
class Chunks {
 public:
  /// Hears where the client is about to be sent the server's own blocks.
  class Watcher {
   public:
    virtual ~Watcher() = default;
    virtual void overwritten(BlockPos at) = 0;
    virtual void overwritten(ChunkPos at) = 0;
  };

  /// All three must outlive it.
  Chunks(Outlet& outlet, Zlib& zlib, ChunkPool& pool)
      : outlet_{&outlet}, zlib_{&zlib}, pool_{&pool} {}

  void watch(Watcher* watcher) { watcher_ = watcher; }
  void reset(Heights heights);
  Heights heights() const { return heights_; }

  /// Takes a chunk, or a change to one. False if that is of a chunk that the client is still owed,
  /// and so would be lost on it.
  bool see(FromServer& in);
  /// Forgets those that a client would not keep, for a server that never unloads them.
  void drop_beyond(ChunkPos centre, std::int32_t distance);

  bool has(ChunkPos at) const { return columns_.contains(at); }
  /// Whether the client has it too.
  bool shown(ChunkPos at) const;
  /// The first look at a section is slow. It then stays unpacked until `pack_away`.
  std::optional<std::int32_t> state(BlockPos at) const;
  void pack_away();

  /// Unloads them all from the client, and keeps them.
  void take_away();
  /// From now on the client is owed them all, those nearest to `centre` first.
  void give_back(ChunkPos centre);
  void send_owed(std::size_t most);
  /// Sends these blocks of a section as the server has them, with their block entities.
  void send_real(SectionPos at, std::span<const std::uint16_t> cells);

  std::size_t memory() const;

 private:
  struct Column {
    std::shared_ptr<const PackedChunk> packet;
    std::map<std::int64_t, Cells> changes;  // By the section's y.
    Notes notes;                            // Block entities, light and biomes.
    bool owed = false;
    mutable std::map<std::int64_t, std::vector<std::int32_t>> unpacked;  // Sections as they came.
  };

  Column* find(ChunkPos at);
  ChunkPacket open(const Column& column) const;
  std::optional<std::int32_t> first_state(const Column& column, BlockPos at) const;
  static std::optional<std::int32_t> changed_state(const Column& column, BlockPos at);
  bool same_block(std::optional<std::int32_t> a, std::optional<std::int32_t> b) const;
  void change(Column& column, BlockPos at, std::int32_t state);
  void send(ChunkPos at, Column& column);

  // Each gives the column that the packet is about, if the client was ever sent it.
  Column* see_block(FromServer& in);
  Column* see_blocks(FromServer& in);
  Column* see_block_entity(FromServer& in);
  Column* see_light(FromServer& in);
  void see_chunk(FromServer& in);
  void see_biomes(FromServer& in);

  Outlet* outlet_;
  Zlib* zlib_;
  ChunkPool* pool_;
  Watcher* watcher_ = nullptr;
  Heights heights_;
  std::map<ChunkPos, Column> columns_;
  std::vector<ChunkPos> due_;  // The nearest last.
  PacketWriter scratch_;
};

}  // namespace afterimage::minecraft::live
