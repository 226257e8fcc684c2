#include <algorithm>
#include <array>
#include <csignal>
#include <future>
#include <iterator>
#include <numeric>
#include <random>

#include <sys/resource.h>

#include <afterimage/file.hpp>
#include <afterimage/playback.hpp>

#include "chain.hpp"
#include "compression.hpp"
#include "container.hpp"
#include "reel.hpp"
#include "storage/files.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"
#include "tables.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

/// Two scenes, so two segments, with ground and block changes.
Replay small_replay() {
  return walk(4, [](Feed& feed, Recorder& recorder, ActorId, int n) {
    if (n == 0) {
      feed.load({}, Section::filled_with("stone"));
      recorder.watch(4);
    }
    if (n == 2) {
      recorder.cut_to(BlockPos{1, 0, 0});
    }
    feed.block({n, 0, 0}, "air", "stone");
  });
}

TEST_CASE("random recordings come back from their bytes unchanged") {
  const auto seed = GENERATE(1U, 2U, 3U, 4U);
  const Replay replay = random_game(seed, static_cast<int>(seed * seed) * 3, 500).replay;
  const Bytes bytes = must(to_bytes(replay));
  const Replay back = must(from_bytes(bytes));

  CHECK(play_through(back) == play_through(replay));
  CHECK(std::ranges::equal(back.actors(), replay.actors()));
  CHECK(std::ranges::equal(back.scenes(), replay.scenes()));
  CHECK(must(back.marks(back.first_tick(), back.last_tick())) ==
        must(replay.marks(replay.first_tick(), replay.last_tick())));
  CHECK(back.mark_counts() == replay.mark_counts());
  CHECK(Reel::of(back).contents().census.stretches == Reel::of(replay).contents().census.stretches);
  CHECK(must(to_bytes(back)) == bytes);
}

Census after_storing(const Contents& contents) {
  Contents back;
  must(decode_tables(encode_tables(contents, {}), back));
  return back.census;
}

TEST_CASE("a kind of mark that a file lists with no stretches takes no other kind's") {
  Contents contents{.names = {"attack", "death"}, .scenes = {{.last = Tick{9}}}};
  contents.census.marks = {{"attack", 0}, {"death", 1}};
  contents.census.note("death", {Tick{3}, 2});
  CHECK(after_storing(contents).stretches == contents.census.stretches);
}

TEST_CASE("a journal's stretches are joined once they are more than the tables could hold") {
  const std::string kind = "death";
  const Tick last{max_table_size / 4};
  Contents contents{.names = {kind}, .scenes = {{.last = last}}};
  contents.census.marks[kind] = 1;
  for (Tick tick; tick <= last; tick = tick + 2) {
    contents.census.note(kind, {tick, 1});
  }

  const std::vector<TickRange> kept = after_storing(contents).stretches.at(kind);
  CHECK(kept.front() == TickRange{Tick{}, 1});
  CHECK(kept.back().ticks > 1);
  CHECK(kept.back().last() == last);
}

TEST_CASE("threads that play one file at once are each shown all of it") {
  const Folder folder;
  const Replay replay = random_game(5, 6, 400).replay;
  must(save(replay, folder / "a.aimg"));
  const Replay shared = must(open_container(folder / "a.aimg", {})).replay;

  std::array<std::future<std::vector<Screen::State>>, 4> viewings;
  for (auto& viewing : viewings) {
    viewing = std::async(std::launch::async, [shared] {
      return read_through(shared) ? play_through(shared) : std::vector<Screen::State>{};
    });
  }
  const std::vector<Screen::State> alone = play_through(replay);
  for (auto& viewing : viewings) {
    CHECK(viewing.get() == alone);
  }
}

TEST_CASE("the header, actors, ground and losses come back whole, whatever their bytes") {
  const Header header{.label = "final \xFF\n",
                      .started = UtcTime{std::chrono::milliseconds{1'798'000'000'123}},
                      .server = "duels-3",
                      .attributes = {{"kit", "axe"}, {"", std::string{"a\0b", 3}}}};
  const Actor actor{*Uuid::parse("00112233-4455-6677-8899-aabbccddeeff"),
                    "kind",
                    "näme",
                    "skin",
                    "signature",
                    "item",
                    "block",
                    true};
  std::vector<std::string> palette(Section::volume);
  std::vector<std::uint16_t> cells(Section::volume);
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::transform(cells, palette.begin(), [](int n) { return std::to_string(n % 1000); });

  Feed feed{64};
  const WorldId nether = feed.add_world({"arena", "minecraft:the_nether"});
  Recorder recorder = feed.record({{-5, 6, 7}, nether}, {.header = header, .max_actors = 1});
  feed.load({-1, 0, 0}, must(Section::make(palette, cells)), nether);
  recorder.watch(1);
  recorder.follow(feed.add(actor, {}, nether));
  recorder.follow(feed.add(player("extra"), {}, nether));

  const Replay back = must(from_bytes(must(to_bytes(must(recorder.stop())))));
  CHECK(back.header() == header);
  CHECK(back.tick_rate() == 64);
  CHECK(back.actor(ActorIndex{0}) == actor);
  CHECK(back.dropped() == Dropped{.actors = 1});
  CHECK(back.scenes()[0].world == World{"arena", "minecraft:the_nether"});
  CHECK(must(back.section(back.scenes()[0].ground.at(0)))->block(4095) == "95");
}

TEST_CASE("every flipped bit, every cut and anything added fails verification") {
  const Key key = GENERATE(false, true) ? secret() : Key{};
  const Bytes whole = must(to_bytes(small_replay(), key));
  REQUIRE(check_bytes(whole, key));

  for (std::size_t place = 0; place < whole.size(); ++place) {
    CAPTURE(place);
    REQUIRE_FALSE(check_bytes({whole.data(), whole.data() + place}, key));
    for (int bit = 0; bit < 8; ++bit) {
      Bytes edited = whole;
      edited[place] ^= static_cast<std::uint8_t>(1 << bit);
      REQUIRE_FALSE(check_bytes(edited, key));
    }
  }
  Bytes longer = whole;
  longer.push_back(0);
  CHECK(fails_with(check_bytes(longer, key), "cut, added to or edited"));
}

TEST_CASE("a record that is removed, repeated or swapped fails verification") {
  const Key key = GENERATE(false, true) ? secret() : Key{};
  const Bytes whole = must(to_bytes(small_replay(), key));
  const auto records = records_of(whole);
  REQUIRE(records.size() == 7);
  REQUIRE(check_bytes(with_records(whole, records), key));

  for (const auto& order : disorders_of(records)) {
    CHECK_FALSE(check_bytes(with_records(whole, order), key));
  }
}

TEST_CASE("a section that is swapped, emptied or removed fails verification") {
  const Key key = GENERATE(false, true) ? secret() : Key{};
  const Bytes whole = must(to_bytes(small_replay(), key));
  ByteReader in{whole};
  const ByteView preamble = in.raw(11);
  REQUIRE(in.fixed<std::uint32_t>() == 2);
  const std::array sizes{in.fixed<std::uint32_t>(), in.fixed<std::uint32_t>()};
  const ByteView first = in.raw(sizes[0] + 32);
  const ByteView second = in.raw(sizes[1] + 32);
  const auto with_entries = [&](const std::vector<ByteView>& entries) {
    ByteWriter out;
    out.raw(preamble);
    out.fixed(static_cast<std::uint32_t>(entries.size()));
    for (const ByteView entry : entries) {
      out.fixed(static_cast<std::uint32_t>(entry.size() - 32));
    }
    for (const ByteView entry : entries) {
      out.raw(entry);
    }
    out.raw(in.rest());
    return check_bytes(out.take(), key);
  };

  REQUIRE(with_entries({first, second}));
  CHECK(fails_with(with_entries({second, first}), "edited or damaged"));
  CHECK(fails_with(with_entries({first, sha256({})}), "edited or damaged"));
  CHECK(fails_with(with_entries({first}), "does not hold the sections"));
}

TEST_CASE("a signed file that is edited and hashed again without the key fails verification") {
  const Bytes whole = must(to_bytes(small_replay(), secret()));
  const std::vector<RecordPlace> records = records_of(whole);
  const auto chained_with = [&](Key key) {
    ByteWriter out;
    out.raw(ByteView{whole}.first(records.front().offset - 32));
    ChainWriter chain{out, ByteView{whole}.first(11), key};
    for (const RecordPlace& record : records) {
      Bytes payload{&whole[record.offset + 5], &whole[record.end() - 32]};
      if (record.type == RecordType::header) {
        payload.at(3) = 10;  // The tick rate.
      }
      chain.append(record.type, payload);
    }
    return out.take();
  };

  REQUIRE(must(from_bytes(chained_with(secret()), secret())).tick_rate() == 10);
  CHECK(fails_with(check_bytes(chained_with({}), secret()), "key is wrong"));
  CHECK(fails_with(check_bytes(chained_with(as_bytes("guess")), secret()), "key is wrong"));
}

TEST_CASE("a signed file plays without its key, but only its key vouches for it") {
  const Bytes signed_bytes = must(to_bytes(small_replay(), secret()));
  CHECK(play_through(must(from_bytes(signed_bytes))) == play_through(small_replay()));
  CHECK(fails_with(check_bytes(signed_bytes), "only with its key"));
  CHECK(fails_with(check_bytes(signed_bytes, as_bytes("guess")), "key is wrong"));

  const Bytes hashed_again = must(to_bytes(must(from_bytes(signed_bytes))));
  CHECK(fails_with(check_bytes(hashed_again, secret()), "not signed"));
}

TEST_CASE("damage is found when it is read, and the frame on show stays") {
  Bytes bytes = must(to_bytes(small_replay()));
  bytes[records_of(bytes)[4].offset + 10] ^= 1;
  Screen screen;
  Playback playback{must(from_bytes(bytes)), screen};
  must(playback.seek(Tick{101}));
  CHECK(fails_with(playback.seek(Tick{103}), "edited or damaged"));
  CHECK(playback.tick() == Tick{101});
  CHECK(screen.x_of("Ann") == 1);
}

TEST_CASE("a newer format is refused by name, and another kind of file as that") {
  Bytes bytes = must(to_bytes(small_replay()));
  bytes[9] = 2;
  CHECK(fails_with(from_bytes(bytes), "format 2"));
  CHECK(fails_with(from_bytes({}), "not an .aimg"));
  CHECK(fails_with(from_bytes({'P', 'K', 3, 4}), "not an .aimg"));
}

TEST_CASE("compressed data that is larger than it may be is refused") {
  const Bytes frame = Compressor{}.compress(Bytes(1001));
  CHECK(must(decompress(frame, 1001)).size() == 1001);
  CHECK(fails_with(decompress(frame, 1000), "larger than it may be"));
}

TEST_CASE("only one whole zstd frame with a checksum is taken") {
  const Bytes sound = Compressor{}.compress(Bytes{'a'});
  const Bytes skippable{0x50, 0x2A, 0x4D, 0x18, 0, 0, 0, 0};
  const Bytes unchecked{0x28, 0xB5, 0x2F, 0xFD, 0x20, 1, 0x09, 0, 0, 'a'};
  Bytes followed = sound;
  followed.insert(followed.end(), skippable.begin(), skippable.end());

  CHECK(must(decompress(sound, 1)) == Bytes{'a'});
  for (const Bytes& frame : {skippable, unchecked, followed, Bytes{}}) {
    CHECK(fails_with(decompress(frame, 1), "damaged"));
  }
}

TEST_CASE("a recording stops itself before its file passes the size limit") {
  constexpr std::size_t limit = 1 << 20;
  Feed feed;
  Recorder recorder = feed.record({}, {.max_bytes = limit});
  std::mt19937 random{GENERATE(1U)};
  std::string noise(4096, 0);
  for (Tick tick; recorder.recording(); ++tick) {
    std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
    feed.mark({.kind = "noise", .text = noise});
    must(feed.commit(tick));
  }
  const Replay replay = must(recorder.stop());
  CHECK(replay.dropped().ending);
  CHECK(must(to_bytes(replay)).size() == Approx(0.85 * limit).margin(0.15 * limit));
}

TEST_CASE("save, load and verify agree on a real file") {
  const Folder folder;
  const Receipt saved = must(save(small_replay(), folder / "a.aimg"));
  CHECK(saved.first == Tick{100});
  CHECK(saved.last == Tick{103});
  CHECK(must(verify(folder / "a.aimg")).digest == saved.digest);
  CHECK(must(load(folder / "a.aimg")).ticks() == 4);
  CHECK(fails_with(load(folder / "b.aimg"), "b.aimg: cannot open: No such file"));
  CHECK(fails_with(load(folder.path()), "folder"));
  CHECK(fails_with(save(small_replay(), folder / "no" / "a.aimg"), "cannot create"));
}

TEST_CASE("a save that runs out of room leaves the old file, and nothing else") {
  const Folder folder;
  const std::string digest = must(save(walk(2), folder / "a.aimg")).digest;

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Result<Receipt> saved = save(small_replay(), folder / "a.aimg");
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  CHECK(fails_with(saved, "cannot write"));
  CHECK(must(verify(folder / "a.aimg")).digest == digest);
  CHECK(std::distance(std::filesystem::directory_iterator{folder.path()}, {}) == 1);
}

}  // namespace
}  // namespace afterimage::testing
