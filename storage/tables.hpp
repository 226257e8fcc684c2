#pragma once

// The records that describe a recording: its header, its tables, and a journal's updates to them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "limits.hpp"
#include "reel.hpp"
#include "stored_section.hpp"

namespace afterimage {

struct StoredHeader {
  Header header;
  int tick_rate = 0;
  bool finished = false;
};

/// Makes a header, and so every link after it, unlike that of any other file.
using Identity = std::array<std::uint8_t, 16>;

Bytes encode_header(const StoredHeader& stored, const Identity& identity);
/// `bytes` may be anything.
Result<StoredHeader> decode_header(ByteView bytes);

Bytes encode_tables(const Contents& contents, std::span<const SectionKey> sections);
/// Fills in all but the header, the tick rate and the segments, and gives the keys of the sections.
Result<std::vector<SectionKey>> decode_tables(ByteView bytes, Contents& contents);

/// What one instalment of a journal adds to the tables. It says where its entries go, so that it
/// can be used even if an earlier one is lost.
struct Update {
  std::size_t first_name = 0;
  std::size_t first_section = 0;
  std::size_t actor_count = 0;  ///< With its own.
  std::vector<std::string> names;
  std::map<ActorIndex, Actor> actors;
  std::vector<Scene> scenes;  ///< As in `Instalment`.
  std::vector<SectionKey> sections;
  Census census;  ///< Of its own ticks.
  Dropped dropped;
};

/// For all the updates of one journal together, as they are encoded.
inline constexpr std::size_t max_update_bytes = 2 * max_table_size;

Bytes encode_update(const Update& update);
/// `bytes` may be anything.
Result<Update> decode_update(ByteView bytes);

}  // namespace afterimage
