#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <latch>
#include <list>
#include <map>
#include <stdexcept>

#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <afterimage/feed.hpp>
#include <afterimage/store.hpp>

#include "catalog/deposit.hpp"
#include "container.hpp"
#include "storage/site.hpp"
#include "support/games.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using catalog::utc_now;
using Labels = std::vector<std::string>;

constexpr UtcTime noon = std::chrono::sys_days{std::chrono::year{2026} / 3 / 14} + 12h;
constexpr std::chrono::days day{1};

Bytes secret(std::string_view words = "correct horse") {
  return {words.begin(), words.end()};
}

/// Two seconds in which the players walk 39 blocks along x from `start`.
struct Match {
  Header header;
  std::vector<std::string> players{"Ann"};
  std::vector<std::string> ground;  ///< A section of each, in a row along z from `start`.
  std::string world;
  BlockPos start;
};

Replay record(const Match& match) {
  Feed feed;
  const WorldId world = feed.add_world({match.world});
  Recorder recorder = feed.record({match.start, world}, {.header = match.header});
  for (BlockPos place = match.start; const std::string& block : match.ground) {
    feed.load(SectionPos::containing(place), Section::filled_with(block), world);
    place.z += 16;
  }
  recorder.watch(10'000);
  for (Tick tick; tick.count < 40; ++tick) {
    for (const std::string& name : match.players) {
      feed.add(player(name), {.position = (match.start + BlockPos{tick.count}).corner()}, world);
    }
    feed.commit(tick);
  }
  return recorder.stop().value();
}

std::string put(Store& store, const Match& match) {
  return must(store.save(record(match)).get()).id;
}

Labels labels(Store& store, const Search& search = {}) {
  Labels found;
  for (const Entry& entry : must(store.find(search).get())) {
    found.push_back(entry.label);
  }
  return found;
}

/// The block that fills each section, as `Match::ground` lists them.
Labels ground_of(const Replay& replay) {
  Labels blocks;
  for (const Scene::Ground& ground : replay.scenes().front().ground) {
    const Result<SectionPtr> section = replay.section(ground);
    blocks.emplace_back(section ? (*section)->block(0) : "hole");
  }
  return blocks;
}

Sha1 address_of(const std::string& block) {
  return sha1(canonical_bytes(*Section::filled_with(block)));
}

Result<Receipt> verify_bytes(const Bytes& bytes, Key key = {}) {
  return open_container(source_of(bytes), key).and_then([&](const Container& container) {
    return verify_container(container, key);
  });
}

bool mentions(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

template <class T>
bool fails(Store::Future<T> future, Errc code, std::string_view words = {}) {
  const Result<T> result = future.get();
  return fails_with(result, words) && result.error().code == code;
}

STORE_TEST("a stored recording comes back whole, and signed, from a store opened later") {
  const RandomGame game = random_game(7, 6, 400);
  const Receipt receipt = must(site.open({.key = secret()}).save(game.replay).get());
  CHECK(catalog::is_id(receipt.id));
  CHECK(receipt.first == game.replay.first_tick());
  CHECK(receipt.last == game.replay.last_tick());
  CHECK(site.waiting() == 0);

  Store store = site.open({.key = secret()});
  const Fetched fetched = must(store.fetch(receipt.id).get());
  CHECK(fetched.warnings.empty());
  CHECK(play_through(fetched.replay) == play_through(game.replay));

  const Bytes bytes = must(site.open().fetch_bytes(receipt.id).get()).bytes;
  CHECK(must(verify_bytes(bytes, secret())).digest == receipt.digest);
  CHECK(fetched.entry.size == bytes.size());
  CHECK(fetched.entry.digest == receipt.digest);

  const Fetched foreign = must(site.open({.key = secret("other")}).fetch(receipt.id).get());
  REQUIRE(foreign.warnings.size() == 1);
  CHECK(mentions(foreign.warnings[0], "key"));
  CHECK(site.warnings().empty());
}

STORE_TEST("an entry describes its recording, and names the server that saved it") {
  Store arena = site.open({.server = "arena-1"});
  const std::string id =
      put(arena, {.header = {.label = "Fall", .started = noon, .kind = "death", .captured = true},
                  .players = {"Bob", "Ann"}});
  const UtcTime before = utc_now();
  put(arena, {.header = {.server = "elsewhere"}, .players = {}});

  Store lobby = site.open({.server = "lobby"});
  const std::vector<Entry> entries = must(lobby.find().get());
  REQUIRE(entries.size() == 2);
  CHECK(entries[0].server == "elsewhere");
  CHECK(entries[0].kind == "recording");
  CHECK(entries[0].players.empty());
  CHECK(entries[0].started >= before - 2s);
  CHECK(entries[1] == Entry{.id = id,
                            .server = "arena-1",
                            .label = "Fall",
                            .kind = "death",
                            .started = noon,
                            .ticks = 40,
                            .tick_rate = 20,
                            .players = {{player("Bob").uuid, "Bob"}, {player("Ann").uuid, "Ann"}},
                            .size = entries[1].size,
                            .digest = entries[1].digest,
                            .captured = true});
  CHECK(must(lobby.fetch(id).get()).replay.header().server == "arena-1");
}

STORE_TEST("a search finds by player, time, place, kind, label and server") {
  Store store = site.open({.server = "home"});
  const std::string id =
      put(store, {.header = {.label = "Final", .started = noon + 1h, .kind = "duel"},
                  .players = {"Ann", "Bob"},
                  .world = "arena",
                  .start = {-1000, 64, 0}});
  put(store, {.header = {.label = "semi-final", .started = noon, .server = "away"},
              .players = {"Bob"},
              .ground = {"stone", "dirt"},
              .world = "nether"});
  put(store, {.header = {.label = "late", .started = noon + 2h},
              .players = {"Annie"},
              .start = {0, 500, 0}});

  CHECK(labels(store) == Labels{"late", "Final", "semi-final"});
  CHECK(labels(store, {.limit = 2}) == Labels{"late", "Final"});
  CHECK(labels(store, {.id = id}) == Labels{"Final"});
  CHECK(labels(store, {.player = "aNN"}) == Labels{"Final"});
  CHECK(labels(store, {.player = player("Bob").uuid.to_string()}) == Labels{"Final", "semi-final"});
  CHECK(labels(store, {.player = "bob", .kind = "recording"}) == Labels{"semi-final"});
  CHECK(labels(store, {.label = "FINAL"}) == Labels{"Final", "semi-final"});
  CHECK(labels(store, {.server = "away"}) == Labels{"semi-final"});

  CHECK(labels(store, {.since = noon + 1h + 2s}) == Labels{"late", "Final"});
  CHECK(labels(store, {.since = noon + 1h + 2001ms}) == Labels{"late"});
  CHECK(labels(store, {.until = noon + 1h}) == Labels{"Final", "semi-final"});
  CHECK(labels(store, {.until = noon + 1h - 1ms}) == Labels{"semi-final"});

  using Box = Search::Box;
  CHECK(labels(store, {.world = "arena"}) == Labels{"Final"});
  CHECK(labels(store, {.world = ""}) == Labels{"late"});
  CHECK(labels(store, {.place = Box{{-961, 64, 0}}}) == Labels{"Final"});
  CHECK(labels(store, {.place = Box{{-960, 64, 0}}}).empty());
  CHECK(labels(store, {.place = Box{{0, 15, 31}}}) == Labels{"semi-final"});
  CHECK(labels(store, {.place = Box{{0, 15, 32}}}).empty());
  CHECK(labels(store, {.place = Box{{5, 99, 5}, {-970, 0, -5}}}) == Labels{"Final", "semi-final"});
  CHECK(labels(store, {.world = "arena", .place = Box{{0, 0, 0}}}).empty());
}

STORE_TEST("a player sees their own recordings, and captures only once they are shared") {
  Store store = site.open();
  put(store, {.header = {.label = "own", .started = noon}});
  const std::string capture =
      put(store, {.header = {.label = "capture", .started = noon + 1h, .captured = true}});
  const Search as_ann{.seen_by = player("Ann").uuid};
  const Search as_eve{.seen_by = player("Eve").uuid};
  CHECK(labels(store, as_ann) == Labels{"own"});
  CHECK(labels(store, as_eve).empty());

  REQUIRE(store.share(capture).get());
  CHECK(labels(store, as_ann) == Labels{"capture", "own"});
  CHECK(labels(store, as_eve) == Labels{"capture"});
  CHECK(labels(store, {.label = "own", .seen_by = as_eve.seen_by}).empty());

  REQUIRE(store.share(capture, false).get());
  CHECK(labels(store, as_eve).empty());
}

STORE_TEST("a player's own captures are those of them, and not those that they are only in") {
  Store store = site.open();
  const auto capture_of = [&](const std::string& name) {
    Header header{.label = name, .captured = true};
    header.attributes["subject"] = player(name).uuid.to_string();
    put(store, {.header = header, .players = {"Ann", "Bob"}});
  };
  capture_of("Ann");
  capture_of("Bob");
  put(store, {.header = {.label = "place", .captured = true}, .players = {"Ann"}});

  CHECK(labels(store, {.seen_by = player("Ann").uuid, .own_captures = true}) == Labels{"Ann"});
  CHECK(labels(store, {.seen_by = player("Ann").uuid}).empty());
  CHECK(labels(store, {.seen_by = Uuid{}, .own_captures = true}).empty());
}

STORE_TEST("a catalog of the first schema is brought up to date, and keeps what it has") {
  {
    Store old = site.open();
    put(old, {.header = {.label = "old", .started = noon}});
  }
  site.sql("ALTER TABLE recordings DROP COLUMN subject");
  site.sql("UPDATE catalog_version SET version = 1");

  Store store = site.open();
  put(store, {.header = {.label = "new", .started = noon + 1h}});
  CHECK(labels(store, {.seen_by = player("Ann").uuid, .own_captures = true}) ==
        Labels{"new", "old"});
}

STORE_TEST("anybody's text stays text") {
  Store store = site.open();
  const Labels texts{"100%",      "a_c",      "'); DROP TABLE recordings; --",
                     "nul\0end"s, "\xFF\xC0", "\\x41",
                     "$1 {}",     "007"};
  put(store, {.header = {.label = "100 abc nul A", .kind = "7"}, .players = {"abc", "nul", "7"}});
  for (const std::string& text : texts) {
    put(store, {.header = {.label = text, .server = text, .kind = text},
                .players = {text},
                .world = text});
  }
  for (const std::string& text : texts) {
    CAPTURE(text);
    for (const Search& search :
         {Search{.player = text}, Search{.world = text}, Search{.kind = text},
          Search{.label = text}, Search{.server = text}}) {
      CHECK(labels(store, search) == Labels{text});
    }
    CHECK(fails(store.fetch(text), Errc::invalid, "no recording"));
    CHECK(fails(store.pin(text), Errc::invalid, "no recording"));
    CHECK(fails(store.remove(text), Errc::invalid, "no recording"));
  }
}

STORE_TEST("a section is stored once, and goes with the last recording that has it") {
  Labels arena;
  for (int i = 0; i < 250; ++i) {  // More than one statement takes.
    arena.push_back(fmt::format("block_{}", i));
  }
  Store store = site.open();
  const std::string first = put(store, {.ground = arena});
  const std::string second = put(store, {.ground = {"block_7", "dirt", "dirt"}});
  CHECK(site.count("sections") == 251);
  CHECK(ground_of(must(store.fetch(first).get()).replay) == arena);
  CHECK(site.sql("SELECT 1 FROM sections WHERE address = $1", {address_of("dirt")}).size() == 1);

  REQUIRE(store.pin(first).get());
  CHECK(fails(store.remove(first), Errc::invalid, "pinned"));
  REQUIRE(store.pin(first, false).get());
  REQUIRE(store.remove(first).get());
  CHECK(fails(store.fetch(first), Errc::invalid, first));
  CHECK(site.count("sections") == 2);
  CHECK(ground_of(must(store.fetch(second).get()).replay) == Labels{"block_7", "dirt", "dirt"});

  REQUIRE(store.remove(second).get());
  for (const char* table : {"recordings", "recording_files", "recording_players",
                            "recording_scenes", "recording_sections", "sections"}) {
    CHECK(site.count(table) == 0);
  }
}

STORE_TEST("a lost, damaged or swapped section is a hole, until it is stored again") {
  const Match match{.ground = {"stone", "dirt", "sand", "clay"}};
  Store store = site.open();
  const std::string id = put(store, match);
  const Bytes whole = must(store.fetch_bytes(id).get()).bytes;

  site.sql("DELETE FROM sections WHERE address = $1", {address_of("dirt")});
  site.sql("UPDATE sections SET frame = $1 WHERE address = $2",
           {as_bytes("?"), address_of("sand")});
  site.sql(
      "UPDATE sections SET frame = (SELECT frame FROM sections WHERE address = $1) "
      "WHERE address = $2",
      {address_of("stone"), address_of("clay")});

  const Fetched holed = must(store.fetch(id).get());
  CHECK(ground_of(holed.replay) == Labels{"stone", "hole", "hole", "hole"});
  CHECK(play_through(holed.replay) == play_through(record(match)));
  REQUIRE(holed.warnings.size() == 3);
  CHECK(mentions(holed.warnings[0], to_hex(address_of("dirt")) + " is lost"));
  CHECK(mentions(holed.warnings[1], to_hex(address_of("sand")) + " is damaged"));
  CHECK_FALSE(verify_bytes(must(store.fetch_bytes(id).get()).bytes));

  put(store, match);
  const Exported healed = must(store.fetch_bytes(id).get());
  CHECK(healed.warnings.empty());
  CHECK(healed.bytes == whole);
}

STORE_TEST("a stored file that is damaged, or is another's, is an error") {
  Store store = site.open();
  const std::string first = put(store, {.header = {.label = "first"}});
  const std::string second = put(store, {.header = {.label = "second"}});
  site.sql(
      "UPDATE recording_files SET bare = (SELECT bare FROM recording_files "
      "WHERE recording = $1) WHERE recording = $2",
      {first, second});
  site.sql("UPDATE recording_files SET bare = $1 WHERE recording = $2", {as_bytes("?"), first});
  CHECK(fails(store.fetch(first), Errc::corrupt, first));
  CHECK(fails(store.fetch(second), Errc::corrupt, second));
  CHECK(store.remove(first).get());
}

STORE_TEST("a prune removes the oldest by age and by size, and never a pinned one") {
  Store store = site.open();
  std::map<int, std::string> ids;
  for (const int age : {50, 40, 20, 10, 1}) {
    const std::string name = std::to_string(age);
    ids[age] = put(store, {.header = {.label = name, .started = utc_now() - age * day},
                           .ground = {"stone", "block_" + name}});
  }
  REQUIRE(store.pin(ids[50]).get());
  const auto total = [&] {
    return static_cast<std::uint64_t>(
        site.sql("SELECT sum(length(bare)) FROM recording_files")[0][0].number +
        site.sql("SELECT sum(length(frame)) FROM sections")[0][0].number);
  };

  CHECK(must(store.prune({}).get()).recordings == 0);
  const std::uint64_t before = total();
  const Pruned by_age = must(store.prune({.max_age = 30 * day}).get());
  CHECK(labels(store) == Labels{"1", "10", "20", "50"});
  CHECK(by_age.recordings == 1);
  CHECK(by_age.sections == 1);
  CHECK(by_age.bytes == before - total());

  CHECK(must(store.prune({.max_bytes = total()}).get()).recordings == 0);
  CHECK(must(store.prune({.max_bytes = total() - 1}).get()).recordings == 1);
  CHECK(labels(store) == Labels{"1", "10", "50"});

  site.sql("INSERT INTO sections VALUES ($1, $1)", {as_bytes("unused")});
  CHECK(must(store.prune({}).get()).sections == 1);

  const Store tidy = site.open({.retention = {.max_bytes = 0}});
  CHECK(eventually([&] { return labels(store) == Labels{"50"}; }));
  CHECK(ground_of(must(store.fetch(ids[50]).get()).replay) == Labels{"stone", "block_50"});
  CHECK(site.count("sections") == 2);
}

STORE_TEST("a prune goes on past its first transaction") {
  Store store = site.open();
  site.sql(R"(WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 450)
              INSERT INTO recordings
              SELECT CAST(n AS TEXT), $1, $1, $1, $1, n, n, 1, 20, 0, '', 0, 0, 0, 0, '' FROM up)",
           {as_bytes("old")});
  CHECK(must(store.prune({.max_age = day}).get()).recordings == 450);
  CHECK(site.count("recordings") == 0);
}

STORE_TEST("a newer schema is refused by name, and loses a running store nothing") {
  Store running = site.open();
  site.sql("UPDATE catalog_version SET version = 99");

  const Result<Store> late = Store::open(site.place());
  REQUIRE_FALSE(late);
  CHECK(late.error().code == Errc::unsupported);
  CHECK(mentions(late.error().message, "version 99"));

  CHECK(fails(running.find(), Errc::unsupported, "version 99"));
  const std::string id = put(running, {});
  CHECK(site.count("recordings") == 0);
  CHECK(verify(site.pending(id)));

  site.sql("UPDATE catalog_version SET version = 2");
  CHECK(running.fetch(id).get());
}

STORE_TEST("what waits in the pending folder goes in, unless it is held or unsound") {
  const Replay replay = record({.header = {.label = "waited"}, .ground = {"stone"}});
  std::filesystem::create_directories(site.data() / "pending");
  const Receipt early = must(save(replay, site.pending("00000000000a"), secret()));
  std::filesystem::copy(site.pending(early.id), site.scratch("copy"));
  REQUIRE(save(replay, site.pending("00000000000b"), secret()));
  REQUIRE(save(replay, site.pending("00000000000c"), secret("other")));
  REQUIRE(save(replay, site.pending("notes"), secret()));
  std::ofstream{site.pending("00000000000d")} << "not a recording";
  for (const char* draft : {"old.part", "new.part"}) {
    std::ofstream{site.data() / "pending" / draft} << "half";
  }
  last_write_time(site.data() / "pending/old.part",
                  std::filesystem::file_time_type::clock::now() - day);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> held{
      std::fopen(site.pending("00000000000b").c_str(), "r"), std::fclose};
  REQUIRE(::flock(::fileno(held.get()), LOCK_EX) == 0);

  Store store = site.open({.key = secret()});
  CHECK(labels(store) == Labels{"waited"});
  CHECK(must(store.fetch(early.id).get()).entry.digest == early.digest);
  CHECK(site.waiting() == 4);
  CHECK_FALSE(exists(site.data() / "pending/old.part"));
  CHECK(exists(site.data() / "pending/new.part"));

  // As if a process had died between putting the first in and removing its file.
  std::filesystem::rename(site.scratch("copy"), site.pending(early.id));
  held.reset();
  CHECK(eventually([&] { return site.waiting() == 3; }));
  CHECK(site.count("recordings") == 2);
  CHECK(site.warnings().size() == 3);

  REQUIRE(save(record({}), site.pending(early.id), secret()));
  CHECK(must(store.fetch(early.id).get()).entry.digest == early.digest);
  CHECK(mentions(site.warnings().back(), "another recording has the id"));
  CHECK(site.waiting() == 4);
}

/// Ann stands in a journalled recording, which has been synced up to tick 40 of 45.
struct LiveMatch {
  explicit LiveMatch(Store& store) : journal{must(store.journal(recorder))} {
    recorder.follow(feed.add(player("Ann"), at(0)));
    for (Tick tick; tick.count <= 45; ++tick) {
      feed.commit(tick);
    }
    REQUIRE(eventually([&] { return must(journal->synced()) == Tick{40}; }));
  }

  Feed feed;
  Recorder recorder = feed.record({});
  std::optional<Journal> journal;
};

STORE_TEST("a journal goes in once it is stopped, under the id and digest of its receipt") {
  Store store = site.open({.key = secret(), .server = "arena"});
  LiveMatch match{store};
  site.open({.key = secret()});  // Sweeps as it opens and closes.
  CHECK(site.count("recordings") == 0);
  CHECK(site.waiting() == 1);

  const Receipt receipt = must(match.journal->stop().get());
  const Entry entry = must(store.fetch(receipt.id).get()).entry;
  CHECK(entry.digest == receipt.digest);
  CHECK(entry.ticks == 46);
  CHECK(entry.server == "arena");
  CHECK_FALSE(entry.interrupted);
  CHECK(site.waiting() == 0);
  CHECK(site.warnings().empty());
}

STORE_TEST("a receipt's id is known at once to every store on the folder") {
  Store arena = site.open();
  Store lobby = site.open();
  for (int round = 0; round < 25; ++round) {
    LiveMatch match{arena};
    const std::string id = must(match.journal->stop().get()).id;
    auto pinned = arena.pin(id);
    must(lobby.fetch(id).get());
    must(pinned.get());
  }
}

TEST_CASE("SQLite does not take over a folder in which recordings wait for PostgreSQL") {
  const Site site;
  must(Store::open({.data = site.data(),
                    .database = "postgresql:///none?host=" + site.scratch("no-server").string()}));
  CHECK(fails_with(Store::open({.data = site.data()}), "was used with PostgreSQL"));
  CHECK_FALSE(exists(site.data() / "catalog.db"));
}

TEST_CASE("a save after the database file was deleted goes into a new one") {
  Site site;
  Store store = site.open();
  must(store.save(record({})).get());
  for (const char* name : {"catalog.db", "catalog.db-wal", "catalog.db-shm"}) {
    REQUIRE(remove(site.data() / name));
  }
  must(store.save(record({})).get());
  CHECK(site.count("recordings") == 1);
}

STORE_TEST("the next store with the key recovers a journal that was left unfinished") {
  std::optional<Store> dead = site.open({.key = secret()});
  LiveMatch match{*dead};
  dead.reset();
  match.journal.reset();

  site.open();
  site.open({.key = secret("other")});
  CHECK(site.warnings().size() == 2);
  CHECK(site.count("recordings") == 0);

  Store store = site.open({.key = secret()});
  const std::vector<Entry> entries = must(store.find().get());
  REQUIRE(entries.size() == 1);
  CHECK(entries[0].interrupted);
  CHECK(entries[0].ticks == 41);
  CHECK(verify_bytes(must(store.fetch_bytes(entries[0].id).get()).bytes, secret()));
  CHECK(site.waiting() == 0);
}

TEST_CASE("the program verifies a live journal with status 3, and recovers it by its id") {
  Site site;
  Store store = site.open();
  const LiveMatch match{store};
  const std::string id =
      std::filesystem::directory_iterator{site.data() / "pending"} -> path().stem();
  const auto status_of = [&](const std::string& arguments) {
    const std::string command = fmt::format("cd '{}' && '{}' --data . {} >/dev/null 2>&1",
                                            site.data().string(), AFTERIMAGE_PROGRAM, arguments);
    return WEXITSTATUS(
        std::system(command.c_str()));  // NOLINT(concurrency-mt-unsafe): glibc's is safe.
  };

  CHECK(status_of("verify " + id) == 3);
  CHECK(status_of("import " + id) == 1);
  CHECK(status_of("recover -o saved.aimg " + id) == 0);
  CHECK(status_of("verify saved.aimg") == 0);
  CHECK(must(load(site.data() / "saved.aimg")).ticks() == 41);
}

TEST_CASE("a file with a damaged section is not deposited, and one with a hole is") {
  Bytes file = must(to_bytes(record({.ground = {"stone"}})));
  catalog::Parts parts = must(catalog::make_deposit("a", file, {}, noon)).parts;
  parts.sections.clear();
  CHECK(catalog::make_deposit("a", must(catalog::join(parts)).bytes, {}, noon));

  file[24] ^= 1;
  CHECK(fails_with(catalog::make_deposit("a", file, {}, noon), to_hex(address_of("stone"))));
}

TEST_CASE("saves past the queue's bound are refused, reads overtake, and closing finishes all") {
  Site site;
  const Replay replay = record({});
  std::latch started{1};
  std::latch released{1};
  std::vector<Store::Future<Receipt>> saves;
  Store::Future<std::vector<Entry>> found;
  {
    Store store = site.open({.max_queue = 50});
    saves.push_back(store.save([&]() -> Result<Replay> {
      started.count_down();
      released.wait();
      return replay;
    }));
    started.wait();
    for (int death = 0; death < 50; ++death) {
      saves.push_back(store.save(replay));
    }
    CHECK(store.refused() == 0);
    CHECK(fails(store.save(replay), Errc::limit, "full"));
    CHECK(store.refused() == 1);
    found = store.find();
    released.count_down();
  }
  CHECK(must(found.get()).size() == 1);
  CHECK(std::ranges::all_of(saves, [](auto& save) { return save.get().has_value(); }));
  CHECK(site.count("recordings") == 51);
}

TEST_CASE("a recording that cannot be made is its caller's error, and its snapshot is let go") {
  Site site;
  Store store = site.open();
  auto snapshot = std::make_shared<int>();
  auto empty = store.save([snapshot]() -> Result<Replay> { return fail(Errc::invalid, "empty"); });
  empty.wait();
  CHECK(snapshot.use_count() == 1);
  CHECK(fails_with(empty.get(), "empty"));
  CHECK_THROWS_AS(store.save([]() -> Result<Replay> { throw std::range_error{"own"}; }).get(),
                  std::range_error);
  CHECK(labels(store).empty());
}

TEST_CASE("a store does not open on a file that is no database, or on a malformed URL") {
  Site site;
  std::filesystem::create_directory(site.data());
  std::ofstream{site.data() / "catalog.db"} << std::string(4096, 'x');
  CHECK(fails_with(Store::open(site.place()), "catalog.db: file is not a database"));

  for (const char* url : {"mysql://ann:hunter2@/db", "postgresql://ann:hunter2%zz@/db",
                          "postgresql://ann:hunter2@[/db"}) {
    const Result<Store> store = Store::open({.data = site.data(), .database = url});
    REQUIRE_FALSE(store);
    CHECK(store.error().code == Errc::invalid);
    CHECK_FALSE(mentions(store.error().message, "hunter2"));
  }
}

// Networks: four arenas, each a process, save 25 captures apiece while a fifth process prunes.

constexpr int arenas = 4;
constexpr int rounds = 25;

/// A child process. The parent must have no other thread, and no open database, when it forks.
class Process {
 public:
  explicit Process(const std::function<bool()>& work) : id_{::fork()} {
    if (id_ == 0) {
      [&]() noexcept { ::_exit(work() ? 0 : 1); }();
    }
    REQUIRE(id_ > 0);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (id_ > 0) {
      ::kill(id_, SIGKILL);
      ::waitpid(id_, nullptr, 0);
    }
  }

  bool succeeds() {
    int status = -1;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return status == 0;
  }

 private:
  pid_t id_;
};

/// The last is one capture's alone, so that no later capture could heal its loss.
Labels ground_in(int arena, int round) {
  return {"stone", fmt::format("crater_{}", round), fmt::format("trail_{}_{}", arena, round)};
}

/// Before each capture goes a stale recording on the same ground. So the prune is always sweeping
/// the very sections that are about to be needed.
bool run_arena(Site& site, int arena, const std::function<void(int round)>& before) {
  Result<Store> store = Store::open(site.place({.server = fmt::format("arena-{}", arena)}));
  std::ofstream receipts{site.scratch(fmt::format("receipts-{}", arena))};
  for (int round = 0; store && round < rounds; ++round) {
    before(round);
    store->save(
        record({.header = {.started = utc_now() - 9 * day}, .ground = ground_in(arena, round)}));
    const Result<Receipt> receipt = store->save(record({.ground = ground_in(arena, round)})).get();
    if (!receipt) {
      return false;
    }
    receipts << receipt->id << ' ' << receipt->digest << '\n';
  }
  return store.has_value();
}

/// Succeeds if it removed something while the arenas ran.
bool run_prune(Site& site) {
  Result<Store> store = Store::open(site.place());
  std::uint64_t removed = 0;
  while (store && !exists(site.scratch("done"))) {
    removed += store->prune({.max_age = day}).get().value_or(Pruned{}).recordings;
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  return removed > 0;
}

void check_network(Site& site, const std::function<void(int round)>& before,
                   const std::function<void()>& meanwhile) {
  Process prune{[&] { return run_prune(site); }};
  std::list<Process> processes;
  for (int arena = 0; arena < arenas; ++arena) {
    processes.emplace_back([&] { return run_arena(site, arena, before); });
  }
  meanwhile();
  for (Process& process : processes) {
    CHECK(process.succeeds());
  }
  std::ofstream{site.scratch("done")} << "done";
  CHECK(prune.succeeds());

  Store lobby = site.open();
  REQUIRE(lobby.prune({.max_age = day}).get());
  CHECK(site.waiting() == 0);
  CHECK(site.count("recordings") == arenas * rounds);
  CHECK(site.count("sections") == 1 + rounds + arenas * rounds);
  CHECK(site.count("recording_sections") == 3 * arenas * rounds);
  for (int arena = 0; arena < arenas; ++arena) {
    std::ifstream receipts{site.scratch(fmt::format("receipts-{}", arena))};
    for (int round = 0; round < rounds; ++round) {
      std::string id;
      std::string digest;
      receipts >> id >> digest;
      const Fetched fetched = must(lobby.fetch(id).get());
      CHECK(fetched.entry.server == fmt::format("arena-{}", arena));
      CHECK(ground_of(fetched.replay) == ground_in(arena, round));
      CHECK(must(verify_bytes(must(lobby.fetch_bytes(id).get()).bytes)).digest == digest);
    }
  }
}

STORE_TEST("a hundred captures from four processes beside a prune store each section once") {
  check_network(site, [](int /*round*/) {}, [] {});
}

TEST_CASE("stopping PostgreSQL midway loses no capture") {
  if (!has_postgres()) {
    return;
  }
  const std::string cluster = catalog::new_id();
  control_postgres("start", cluster);
  Site site{cluster};
  const auto await = [&](const char* event) {
    return eventually([&] { return exists(site.scratch(event)); });
  };
  const auto announce = [&](const char* event) { std::ofstream{site.scratch(event)} << event; };

  // It stops somewhere in rounds 3 to 15, and is away for all of rounds 15 to 20.
  const auto before = [&](int round) {
    if (round == 3) {
      announce("busy");
    } else if (round == 15) {
      await("stopped");
    } else if (round == 20) {
      await("started");
    }
  };
  check_network(site, before, [&] {
    REQUIRE(await("busy"));
    control_postgres("crash", cluster);
    announce("stopped");
    CHECK(eventually([&] { return site.waiting() >= 2 * 5 * arenas; }));
    control_postgres("start", cluster);
    announce("started");
  });
  control_postgres("crash", cluster);
}

TEST_CASE("a store opens while PostgreSQL is away, and carries on when it is back") {
  if (!has_postgres()) {
    return;
  }
  const std::string cluster = catalog::new_id();
  control_postgres("start", cluster);
  Site site{cluster};
  StoreOptions unheard = site.place();
  unheard.on_warning = nullptr;  // It sweeps the same folder, and may warn of the same files.
  Store older = must(Store::open(std::move(unheard)));
  const std::string last = put(older, {});
  control_postgres("crash", cluster);

  Store store = site.open();
  const std::string id = put(store, {});
  put(store, {});
  CHECK(site.waiting() == 2);
  CHECK(fails(store.find(), Errc::io, "PostgreSQL"));
  CHECK(site.warnings().size() == 1);

  control_postgres("start", cluster);
  CHECK(eventually([&] { return site.waiting() == 0; }));
  CHECK(older.fetch(id).get());
  CHECK(store.fetch(last).get());
  control_postgres("crash", cluster);
}

}  // namespace
}  // namespace afterimage::testing
