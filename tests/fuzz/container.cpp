// .aimg files and journals, from their first bytes to a client's screen.

#include "container.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <set>
#include <tuple>

#include <afterimage/ghost.hpp>
#include <afterimage/journal.hpp>
#include <afterimage/playback.hpp>

#include "catalog/parts.hpp"
#include "chain.hpp"
#include "compression.hpp"
#include "front.hpp"
#include "input.hpp"
#include "minecraft/outbound/playhouse.hpp"
#include "payloads.hpp"
#include "recordings.hpp"
#include "recovery.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"

namespace afterimage::fuzz {
namespace {

using namespace std::chrono_literals;

/// Holds a playback to what `Sink` promises.
class Usher final : public Sink {
 public:
  explicit Usher(const Replay& replay) : actors_{replay.actors().size()} {}

  void spawn(ActorIndex index, const Actor& /*actor*/, const Sample& sample) override {
    expect(is_actor(index) && present_.insert(index).second && is_finite(sample));
  }
  void move(ActorIndex index, const Sample& sample, bool /*teleported*/) override {
    expect(present_.contains(index) && is_finite(sample));
  }
  void track(std::optional<ActorIndex> owner, std::string_view /*name*/,
             const Value<ActorIndex>& value) override {
    const auto* other = std::get_if<ActorIndex>(&value);
    expect((!owner || present_.contains(*owner)) && (other == nullptr || is_actor(*other)));
  }
  void mark(const RecordedMark& mark, std::optional<Vec3> /*place*/) override {
    expect((!mark.actor || is_actor(*mark.actor)) && (!mark.target || is_actor(*mark.target)));
  }
  void despawn(ActorIndex index) override { expect(present_.erase(index) == 1); }
  bool wants(std::string_view /*channel*/) const override { return true; }
  void close() override { expect(present_.empty()); }

 private:
  bool is_actor(ActorIndex index) const { return static_cast<std::size_t>(index) < actors_; }
  static bool is_finite(const Sample& sample) {
    const auto [x, y, z] = sample.position;
    return std::isfinite(x + y + z + sample.yaw + sample.pitch + sample.health);
  }

  std::size_t actors_;
  std::set<ActorIndex> present_;
};

/// Forwards, slowly, backwards and by seeks. Says whether every frame could be drawn.
bool play_every_way(const Replay& replay, Sink& sink, const std::function<void()>& after_frame) {
  Playback playback{replay, sink};
  bool drawn = true;
  const auto note = [&](const Result<>& result) {
    drawn = drawn && result;
    after_frame();
  };
  for (const double speed : {1.0, 0.25, 8.0, -4.0}) {
    must(playback.speed(speed));
    for (int frame = 0; frame < 4; ++frame) {
      note(playback.advance(speed == 1 ? 250ms : 50ms));
    }
  }
  note(playback.seek(replay.last_tick()));
  note(playback.seek(replay.first_tick() + replay.ticks() / 2));
  note(playback.step(-1));
  return drawn;
}

void draw_on_stage(const Replay& replay, const minecraft::Version& version) {
  minecraft::Outlet outlet{version, expect_sendable};
  minecraft::Playhouse stage{
      outlet, minecraft::RegistryIds::ours(version), {.name = "Cat", .view_distance = 2}, 1};
  stage.prepare(replay);
  std::size_t chunks = 1;
  play_every_way(replay, stage, [&] { chunks -= stage.end_tick(chunks); });
}

/// What is done with a file. Each use costs too much for every input to have them all.
enum class Use : std::uint8_t { play, draw, race, recover, take_apart, count };

void use_replay(const Replay& replay, Use use, const minecraft::Version& version) {
  if (use == Use::play) {
    Usher usher{replay};
    expect(play_every_way(replay, usher, [] {}) || !read_through(replay));
    std::ignore = replay.marks(replay.first_tick(), replay.last_tick());
    std::ignore = replay.last(tracks::time, {}, replay.last_tick());
  } else if (use == Use::draw) {
    draw_on_stage(replay, version);
  } else if (use == Use::race && !replay.actors().empty()) {
    std::ignore = extract_ghost(replay, ActorIndex{}).and_then([](const Replay& run) {
      return Ghost::make(run);
    });
  }
}

/// `choice` is two bytes, for a use and a version.
void use_file(const Bytes& file, ByteView choice) {
  const auto use = static_cast<Use>(take_byte(choice) % static_cast<int>(Use::count));
  if (use == Use::recover) {
    if (const Result<Salvage> saved = salvage(source_of(file), {})) {
      expect_storable(saved->replay);
    }
  } else if (const Result<Container> opened = open_container(source_of(file), {})) {
    use_replay(opened->replay, use, take_version(choice));
    if (use == Use::take_apart) {
      std::ignore = catalog::split(file, opened->sections).and_then(catalog::join);
    }
  } else if (use == Use::take_apart) {
    std::ignore = catalog::join({file});
  }
}

std::vector<Bytes> sound_files() {
  const testing::Folder folder;
  std::optional<Journal> journal;
  const Replay replay =
      specimen([&](Recorder& recorder) { journal = must(Journal::start(recorder, folder / "j")); },
               [&] { journal.reset(); });
  return {must(to_bytes(replay)), must(read_file(folder / "j", 1 << 20)),
          must(to_bytes(testing::random_game(1, 4, 40).replay)), must(to_bytes(testing::walk(5)))};
}

Seeds with_each_use(const std::vector<Bytes>& inputs) {
  Seeds seeds;
  for (const Bytes& input : inputs) {
    for (std::uint8_t use = 0; use < static_cast<std::uint8_t>(Use::count); ++use) {
      Bytes& seed = seeds.emplace_back(input);
      seed.insert(seed.begin(), {use, static_cast<std::uint8_t>(seeds.size())});
    }
  }
  return seeds;
}

// A file as it is. Nearly any change to one stops at a hash.

void check_file(ByteView input) {
  if (input.size() >= 2) {
    use_file(copy_of(input.subspan(2)), input.first(2));
  }
}

Seeds file_seeds() {
  return with_each_use(sound_files());
}

// A file laid open, so that changes reach the decoders. The first piece is its ground area. Each
// other is a record: its type, and its payload with any zstd frame as bare columns. Sealing puts
// back the frames, the links and the index.

constexpr std::string_view column_mark = "\xC0\xF6";

Bytes compressed(ByteView bytes) {
  static Compressor compressor;
  return compressor.compress(bytes);
}

bool has_columns(RecordType type) {
  return type == RecordType::tables || type == RecordType::update || type == RecordType::segment ||
         type == RecordType::block_changes;
}

/// What comes before the frame, and then each column.
std::vector<Bytes> columns_of(RecordType type, ByteView payload) {
  ByteReader in{payload};
  if (type == RecordType::segment) {
    read_segment_range(in);
  }
  std::vector<Bytes> columns{copy_of(payload.first(payload.size() - in.rest().size()))};
  const Bytes row = must(decompress(in.rest(), 1 << 20));
  for (ByteReader rest{row}; !rest.done();) {
    columns.push_back(copy_of(rest.sized()));
    expect(rest.ok());
  }
  return columns;
}

Bytes payload_of(const std::vector<Bytes>& columns) {
  ByteWriter row;
  for (const Bytes& column : std::span{columns}.subspan(1)) {
    row.sized(column);
  }
  ByteWriter payload;
  payload.raw(columns.front());
  payload.raw(compressed(row.view()));
  return payload.take();
}

Bytes lay_open(const Bytes& file) {
  const Front front = must(read_front(source_of(file), {}, IfAstray::refuse));
  const std::size_t ground = file_preamble({}).size();
  const std::size_t chain = front.chain.find_start(file_preamble({})).value();
  std::vector<Bytes> pieces{copy_of(ByteView{file}.subspan(ground, chain - ground))};
  for (std::size_t offset = chain + sizeof(Sha256); offset < file.size();) {
    const RecordPlace place = must(front.chain.peek(offset));
    const ByteView payload = ByteView{file}.subspan(offset + RecordPlace::prefix_size, place.size);
    if (has_columns(place.type)) {
      pieces.push_back(join(columns_of(place.type, payload), column_mark));
    } else {
      const bool is_derived = place.type == RecordType::index || place.type == RecordType::end;
      pieces.push_back(is_derived ? Bytes{} : copy_of(payload));
    }
    pieces.back().insert(pieces.back().begin(), static_cast<std::uint8_t>(place.type));
    offset = place.end();
  }
  return join(pieces);
}

Bytes seal(ByteView input) {
  const std::vector<Bytes> pieces = split(input);
  ByteWriter file;
  file.raw(file_preamble({}));
  file.raw(pieces.front());
  ChainWriter chain{file, file_preamble({}), {}};
  ByteWriter index;
  for (ByteView piece : std::span{pieces}.subspan(1)) {
    const auto type = static_cast<RecordType>(take_byte(piece));
    if (has_columns(type)) {
      const Bytes payload = payload_of(split(piece, column_mark));
      chain.append(type, payload);
      index.fixed(static_cast<std::uint8_t>(type));
      index.varint(payload.size());
      if (ByteReader in{payload}; type == RecordType::segment) {
        index.varint(static_cast<std::uint64_t>(read_segment_range(in).ticks));
      }
    } else if (type == RecordType::index && piece.empty()) {
      chain.append(type, index.view());
    } else if (type == RecordType::end && piece.empty()) {
      chain.append(type, big_endian(static_cast<std::uint32_t>(index.size())));
    } else if (type == RecordType::none) {
      file.raw(piece);  // Damage between two records.
    } else {
      chain.append(type, piece);
    }
  }
  return file.take();
}

void check_open_file(ByteView input) {
  if (input.size() >= 2) {
    use_file(seal(input.subspan(2)), input.first(2));
  }
}

Seeds open_file_seeds() {
  std::vector<Bytes> inputs;
  for (const Bytes& file : sound_files()) {
    inputs.push_back(lay_open(file));
    // Otherwise sealing has fallen behind the format, and the search would stop at the door.
    must(read_through(must(from_bytes(seal(inputs.back())))));
  }
  return with_each_use(inputs);
}

// A section's canonical bytes, under the key that vouches for them.

void check_stored_section(ByteView input) {
  if (const Result<SectionPtr> section = read_section(compressed(input), SectionKey::of(input))) {
    const Bytes again = canonical_bytes(**section);
    expect(*must(read_section(compressed(again), SectionKey::of(again))) == **section);
  }
}

Seeds stored_section_seeds() {
  std::vector<std::uint16_t> cells(Section::volume);
  cells[7] = 1;
  const std::vector<std::string> palette{"minecraft:air", "minecraft:stone"};
  return {canonical_bytes(*Section::filled_with("minecraft:stone")),
          canonical_bytes(*must(Section::make(palette, cells)))};
}

}  // namespace

Target container() {
  return {{check_file, file_seeds},
          {check_open_file, open_file_seeds},
          {check_stored_section, stored_section_seeds}};
}

}  // namespace afterimage::fuzz
