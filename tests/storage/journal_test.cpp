#include <algorithm>
#include <chrono>
#include <iterator>
#include <random>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>

#include <afterimage/journal.hpp>
#include <afterimage/playback.hpp>

#include "recovery.hpp"
#include "reel.hpp"
#include "storage/files.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"
#include "support/ledgers.hpp"

namespace afterimage::testing {
namespace {

namespace fs = std::filesystem;

/// Waits until `tick` is on the disk, or the journal has failed.
Result<> await_sync(const Journal& journal, Tick tick) {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds{200})) {
    if (const auto synced = journal.synced(); !synced || *synced >= tick) {
      return synced.map([](std::optional<Tick> /*tick*/) {});
    }
  }
}

bool is_locked(const fs::path& path) {
  const Descriptor file{::open(path.c_str(), O_RDONLY)};
  REQUIRE(file.get() >= 0);
  return ::flock(file.get(), LOCK_SH | LOCK_NB) != 0;
}

Bytes bytes_at(const fs::path& path) {
  return must(read_file(path, 1 << 24));
}

/// Ann walks a block a tick from tick 0, at four ticks a second, and is journalled.
struct Match {
  explicit Match(Key key = {}, RecorderOptions options = {})
      : recorder{feed.record({}, listening(std::move(options)))} {
    recorder.follow(ann);
    journal = must(Journal::start(recorder, path, key));
  }

  RecorderOptions listening(RecorderOptions options) {
    options.on_warning = [this](std::string_view warning) { warnings.emplace_back(warning); };
    return options;
  }

  void play_to(int last) {
    for (; next.count <= last; ++next) {
      feed.update(ann, at(static_cast<double>(next.count)));
      must(feed.commit(next));
    }
  }

  Folder folder;
  fs::path path = folder / "match.aimg";
  std::vector<std::string> warnings;
  Feed feed{4};
  ActorId ann = feed.add(player("Ann"), at(0));
  Recorder recorder;
  std::optional<Journal> journal;
  Tick next;
};

struct Files {
  Bytes journal;
  Bytes finished;
};

/// Ticks 0 to 12, with ground and block changes. Bob comes at 3, and scenes start at 5 and 9. So
/// the journal has four instalments, which end at 0, 4, 8 and 12.
Files small_files(Key key = {}, const std::string& weapon = "axe") {
  Match match{key};
  match.feed.load({}, Section::filled_with("stone"));
  match.recorder.watch(40);
  for (int n = 0; n <= 12; ++n) {
    if (n == 3) {
      match.feed.set(match.feed.add(player("Bob"), at(7)), tracks::main_hand, weapon);
    }
    if (n == 5 || n == 9) {
      match.recorder.cut_to(BlockPos{n, 0, 0});
    }
    match.feed.block({n, 0, 0}, "air", "stone");
    match.play_to(n);
  }
  must(await_sync(*match.journal, Tick{12}));
  Bytes journal = bytes_at(match.path);
  must(match.journal->stop().get());
  return {std::move(journal), bytes_at(match.path)};
}

RecordPlace nth(const Bytes& file, RecordType type, std::size_t n) {
  std::vector<RecordPlace> records = records_of(file);
  std::erase_if(records, [&](const RecordPlace& record) { return record.type != type; });
  return records.at(n);
}

Bytes with_damage(Bytes file, RecordType type, std::size_t n) {
  file[nth(file, type, n).offset + 12] ^= 1;
  return file;
}

/// Salvages, and proves that the result is a sound recording by storing it.
Result<Salvage> saved_from(const Bytes& file, Key key = {}) {
  return salvage(source_of(file), key).map([&](Salvage&& saved) {
    must(check_bytes(must(to_bytes(saved.replay, key)), key));
    return std::move(saved);
  });
}

/// A character a tick: whether Ann is there, and where she should be.
std::string sightings(const Replay& replay) {
  std::string seen;
  for (Tick tick = replay.first_tick(); tick <= replay.last_tick(); ++tick) {
    const std::optional<Sample> sample = must(replay.sample(ActorIndex{0}, tick));
    REQUIRE((!sample || sample->position.x == static_cast<double>(tick.count)));
    seen += sample ? 'A' : '.';
  }
  return seen;
}

bool says(const Salvage& saved, std::string_view words) {
  return std::ranges::any_of(
      saved.losses, [&](const std::string& loss) { return loss.find(words) != std::string::npos; });
}

TEST_CASE("a journal plays and recovers as its recording plays, and does not change it") {
  const auto seed = GENERATE(1U, 2U, 3U);
  const int actors = static_cast<int>(seed * seed) * 4;
  const Folder folder;
  const Replay alone = random_game(seed, actors, 600).replay;
  const auto marks = [](const Replay& r) { return must(r.marks(r.first_tick(), r.last_tick())); };

  std::optional<Journal> journal;
  const auto start = [&](Recorder& recorder) {
    journal = must(Journal::start(recorder, folder / "a.aimg"));
  };
  const auto keep = [&] {
    must(await_sync(*journal, alone.first_tick()));
    fs::create_hard_link(folder / "a.aimg", folder / "journal.aimg");
  };
  random_game(seed, actors, 600, start, keep);
  must(journal->stop().get());
  CHECK(bytes_at(folder / "a.aimg") == must(to_bytes(alone)));

  const Container opened = must(open_container(folder / "journal.aimg", {}));
  const Salvage saved = must(salvage(folder / "journal.aimg", {}));
  CHECK_FALSE(opened.complete);
  CHECK(saved.losses.empty());
  for (const Replay& replay : {opened.replay, saved.replay}) {
    CHECK(play_through(replay) == play_through(alone));
    CHECK(std::ranges::equal(replay.actors(), alone.actors()));
    CHECK(std::ranges::equal(replay.scenes(), alone.scenes()));
    CHECK(marks(replay) == marks(alone));
    CHECK(replay.mark_counts() == alone.mark_counts());
    CHECK(std::ranges::all_of(marks(replay), [&](const RecordedMark& mark) {
      return std::ranges::any_of(Reel::of(replay).contents().census.stretches.at(mark.kind),
                                 [&](TickRange stretch) { return stretch.contains(mark.tick); });
    }));
  }
  CHECK(Reel::of(saved.replay).contents().segments.size() ==
        Reel::of(alone).contents().segments.size());
}

TEST_CASE("channels come back whole from a journal, its recovery and the finished file") {
  const Folder folder;
  Bank bank{9};
  Recorder recorder = bank.record();
  Journal journal = must(Journal::start(recorder, folder / "bank.aimg"));
  must(bank.run(300));
  must(await_sync(journal, bank.now - 64));
  const Bytes unfinished = bytes_at(folder / "bank.aimg");
  must(journal.stop().get());

  const Replay journalled = must(from_bytes(unfinished));
  const Replay recovered = must(saved_from(unfinished)).replay;
  const Replay finished = must(load(folder / "bank.aimg"));
  CHECK(journalled.channels() == recovered.channels());
  CHECK(finished.channels() == must(recorder.stop()).channels());
  for (const Replay& replay : {journalled, recovered, finished}) {
    Auditor auditor;
    Playback playback{replay, auditor};
    must(playback.seek(replay.last_tick()));
    CHECK(auditor.balances == bank.truth.at(replay.last_tick()));
  }
}

TEST_CASE("a journal is locked and grows by the second, until the finished file replaces it") {
  Match match{secret(), {.header = {.label = "final"}}};
  CHECK(must(match.journal->synced()) == std::nullopt);
  match.play_to(10);
  must(await_sync(*match.journal, Tick{8}));

  CHECK(is_locked(match.path));
  CHECK(must(load(match.path)).header().label == "final");
  CHECK(sightings(must(load(match.path))) == "AAAAAAAAA");
  CHECK_FALSE(must(verify(match.path, secret())).complete);
  CHECK(fails_with(verify(match.path, as_bytes("guess")), "key is wrong"));

  const Recorder moved = std::move(match.recorder);
  const Receipt receipt = must(match.journal->stop().get());
  CHECK_FALSE(moved.recording());
  CHECK(receipt.first == Tick{0});
  CHECK(receipt.last == Tick{10});
  CHECK_FALSE(is_locked(match.path));
  CHECK(must(verify(match.path, secret())).complete);
  CHECK(must(verify(match.path, secret())).digest == receipt.digest);
  CHECK(std::distance(fs::directory_iterator{match.folder.path()}, {}) == 1);
  CHECK(fails_with(match.journal->stop().get(), "already stopped"));
}

TEST_CASE("a journal is refused to a recorder that has begun, has one, or has ended") {
  Match match;
  CHECK(fails_with(Journal::start(match.recorder, match.folder / "b"), "already has a journal"));
  Recorder late = match.feed.record({});
  match.play_to(0);
  CHECK(fails_with(Journal::start(late, match.folder / "b"), "before its recorder's first tick"));
  late.cancel();
  CHECK(fails_with(Journal::start(late, match.folder / "b"), "no longer recording"));
}

TEST_CASE("a cancelled recorder's journal is removed") {
  Match match;
  match.play_to(4);
  must(await_sync(*match.journal, Tick{4}));
  SECTION("by cancel") {
    match.recorder.cancel();
  }
  SECTION("by being destroyed") {
    match.recorder = match.feed.record({});
  }
  SECTION("by outliving its feed") {
    match.feed = Feed{};
  }
  CHECK(fails_with(match.journal->stop().get(), "cancelled"));
  CHECK(fs::is_empty(match.folder.path()));
}

TEST_CASE("a journal that is destroyed is left to be recovered, and its recorder goes on") {
  Match match;
  match.play_to(5);
  match.journal.reset();
  match.play_to(20);
  CHECK(must(match.recorder.stop()).ticks() == 21);
  CHECK_FALSE(is_locked(match.path));

  const Recovery recovery = must(recover(match.path, match.path));
  CHECK(recovery.losses.empty());
  CHECK(recovery.receipt.last == Tick{4});
  CHECK(must(verify(match.path)).complete);
  CHECK(must(load(match.path)).dropped().interrupted);
}

TEST_CASE("a recorder that stops itself at its limit of time is finished with no call") {
  Match match{{}, {.max_duration = std::chrono::seconds{2}}};
  match.play_to(20);
  match.journal.reset();
  CHECK(must(verify(match.path)).complete);
  CHECK(must(load(match.path)).ticks() == 8);
  CHECK(must(load(match.path)).dropped().ending);
}

TEST_CASE("a journal that nears the size limit stops its recorder, and is finished") {
  constexpr std::size_t limit = 1 << 20;
  Match match{{}, {.max_bytes = limit}};
  std::mt19937 random{GENERATE(1U)};
  Actor ann = player("Ann");
  ann.skin.resize(30'000);  // A journal holds every description, and a recorder only the last.

  std::size_t largest = 0;
  for (int last = 0; match.recorder.recording(); last += 4) {
    std::ranges::generate(ann.skin, [&] { return static_cast<char>(random()); });
    match.feed.describe(match.ann, ann);
    match.play_to(last);
    if (match.recorder.recording()) {
      must(await_sync(*match.journal, Tick{last}));
      largest = fs::file_size(match.path);
    }
  }
  CHECK(largest == Approx(0.9 * limit).margin(0.1 * limit));
  must(match.journal->stop().get());
  CHECK(must(load(match.path)).dropped().ending);
}

TEST_CASE("a journal never replaces a file, and says so while the recording goes on") {
  Match match;
  const std::string digest = must(save(walk(2), match.path)).digest;
  match.play_to(0);
  CHECK(fails_with(await_sync(*match.journal, Tick{0}), "match.aimg: cannot write: File exists"));
  match.play_to(9);
  REQUIRE(match.warnings.size() == 1);
  CHECK(match.warnings[0].starts_with("the journal has ended"));

  if (GENERATE(false, true)) {
    match.recorder.cancel();
  } else {
    CHECK(must(match.recorder.stop()).ticks() == 10);
  }
  CHECK_FALSE(match.journal->stop().get());
  CHECK(must(verify(match.path)).digest == digest);
  CHECK(std::distance(fs::directory_iterator{match.folder.path()}, {}) == 1);
}

TEST_CASE("a journal that is cut anywhere is sound up to its last whole instalment") {
  const Key key = GENERATE(false, true) ? secret() : Key{};
  const Bytes whole = small_files(key).journal;
  const std::vector<RecordPlace> records = records_of(whole);
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    CAPTURE(size);
    const auto instalments = std::ranges::count_if(records, [&](const RecordPlace& record) {
      return record.type == RecordType::update && record.end() <= size;
    });
    const Result<Receipt> receipt = check_bytes({whole.data(), whole.data() + size}, key);
    REQUIRE(receipt.has_value() == (instalments > 0));
    REQUIRE((!receipt || (!receipt->complete && receipt->last == Tick{4 * (instalments - 1)})));
  }
  const Bytes torn{whole.begin(), whole.end() - 1};
  CHECK(must(open_container(source_of(torn), key)).torn_bytes ==
        torn.size() - nth(whole, RecordType::update, 2).end());
}

TEST_CASE("a journal whose last write left zeros, as after a power cut, has a torn tail") {
  Bytes bytes = small_files().journal;
  const std::size_t written = nth(bytes, RecordType::update, 2).end() + GENERATE(0U, 3U, 60U);
  std::ranges::fill(std::span{bytes}.subspan(written), 0);
  CHECK(must(check_bytes(bytes)).last == Tick{8});
}

TEST_CASE("any other damage to a journal is not taken for a torn tail") {
  const Key key = GENERATE(false, true) ? secret() : Key{};
  const Bytes whole = small_files(key).journal;
  for (std::size_t place = 0; place < whole.size(); ++place) {
    CAPTURE(place);
    Bytes edited = whole;
    edited[place] ^= static_cast<std::uint8_t>(1 << place % 8);
    REQUIRE_FALSE(check_bytes(edited, key));
  }

  const std::vector<RecordPlace> records = records_of(whole);
  for (const auto& order : disorders_of(records)) {
    const bool is_a_cut = std::ranges::mismatch(order, records).in1 == order.end();
    REQUIRE(check_bytes(with_records(whole, order), key).has_value() == is_a_cut);
  }
}

TEST_CASE("a finished file that is cut anywhere gives up each segment before the cut") {
  const Bytes whole = small_files().finished;
  const std::vector<RecordPlace> records = records_of(whole);
  constexpr std::array lengths{0U, 5U, 9U, 13U};
  for (std::size_t size = 0; size < whole.size(); size += 3) {
    CAPTURE(size);
    const auto segments = std::ranges::count_if(records, [&](const RecordPlace& record) {
      return record.type == RecordType::segment && record.end() <= size;
    });
    const Result<Salvage> saved = saved_from({whole.data(), whole.data() + size});
    REQUIRE((saved ? sightings(saved->replay) : "") ==
            std::string(lengths.at(static_cast<std::size_t>(segments)), 'A'));
    REQUIRE((!saved || (saved->replay.dropped().interrupted && says(*saved, "cut short"))));
  }
}

TEST_CASE("a file with nothing wrong is recovered as it is") {
  const Bytes whole = small_files(secret()).finished;
  const Salvage saved = must(saved_from(whole, secret()));
  CHECK(saved.losses.empty());
  CHECK(must(to_bytes(saved.replay, secret())) == whole);
}

TEST_CASE("a damaged stretch is a marked gap with nobody in it") {
  const Files files = small_files(secret());
  const Bytes damaged = GENERATE(false, true) ? with_damage(files.journal, RecordType::segment, 2)
                                              : with_damage(files.finished, RecordType::segment, 1);
  const Key key = GENERATE(false, true) ? secret() : Key{};
  const Salvage saved = must(saved_from(damaged, key));

  CHECK(sightings(saved.replay) == "AAAAA....AAAA");
  CHECK(says(saved, "ticks 5 to 8 are lost"));
  CHECK(must(saved.replay.marks(Tick{0}, Tick{12})) ==
        std::vector<RecordedMark>{{{.kind = "lost", .numbers = {4}}, Tick{5}}});
  CHECK(must(saved.replay.last(tracks::main_hand, ActorIndex{1}, Tick{9})) ==
        Value<ActorIndex>{"axe"});
  CHECK(play_through(saved.replay).back() == play_through(must(from_bytes(files.finished))).back());
}

TEST_CASE("what a lost update described has stand-ins, and a lost scene is a gap") {
  const Bytes whole = small_files().journal;
  const Salvage nameless = must(saved_from(with_damage(whole, RecordType::update, 1)));
  CHECK(sightings(nameless.replay) == "A....AAAAAAAA");
  CHECK(nameless.replay.actor(ActorIndex{1}).kind == "lost:actor");
  CHECK(says(nameless, "3 names or descriptions"));

  const Salvage placeless = must(saved_from(with_damage(whole, RecordType::update, 2)));
  CHECK(sightings(placeless.replay) == "AAAAA....AAAA");
  CHECK(says(placeless, "block changes are lost"));
}

TEST_CASE("damaged ground is a hole, even if the way to the chain is lost with it") {
  Bytes damaged = small_files().finished;
  const bool in_the_count = GENERATE(false, true);
  damaged[in_the_count ? 11 : 40] ^= 1;
  const Salvage saved = must(saved_from(damaged));
  CHECK(sightings(saved.replay) == "AAAAAAAAAAAAA");
  CHECK(saved.replay.scenes()[0].ground.empty());
  CHECK(saved.replay.scenes()[1].ground.empty() == in_the_count);
  CHECK(says(saved, in_the_count ? "3 holes" : "1 hole"));
}

TEST_CASE("whichever byte is flipped, what is recovered is true, and the loss is told") {
  const Files files = small_files(secret());
  const Bytes& whole = GENERATE(false, true) ? files.journal : files.finished;
  const std::size_t vital = nth(whole, RecordType::segment, 0).offset;
  for (std::size_t place = 0; place < whole.size(); place += 5) {
    CAPTURE(place);
    Bytes edited = whole;
    edited[place] ^= 0x10;
    if (const Result<Salvage> saved = saved_from(edited, secret())) {
      REQUIRE(std::ranges::count(sightings(saved->replay), 'A') >= 4);
      REQUIRE_FALSE(saved->losses.empty());
    } else {
      REQUIRE(place < vital);
    }
  }
}

TEST_CASE("recovery signs nothing that its key does not vouch for") {
  const Files ours = small_files(secret());
  CHECK(fails_with(saved_from(ours.journal, as_bytes("guess")), "key is wrong"));
  CHECK(fails_with(saved_from(small_files().journal, secret()), "not signed"));

  SECTION("not even the end of another recording, with the same header, under the same key") {
    const auto file = GENERATE(&Files::journal, &Files::finished);
    const Bytes& head = ours.*file;
    const Bytes tail = small_files(secret(), "bow").*file;
    const std::size_t n = file == &Files::journal ? 2 : 1;
    Bytes joined{head.data(), head.data() + nth(head, RecordType::segment, n).offset};
    joined.insert(joined.end(), tail.data() + nth(tail, RecordType::segment, n).offset - 32,
                  tail.data() + tail.size());
    CHECK(sightings(must(saved_from(joined, secret())).replay) == "AAAAA");
  }
}

}  // namespace
}  // namespace afterimage::testing
