#include <algorithm>
#include <fstream>
#include <sstream>

#include "bytes.hpp"
#include "reel.hpp"
#include "storage/site.hpp"
#include "transcript.hpp"

namespace afterimage::testing {
namespace {

std::filesystem::path golden(std::string_view name) {
  return std::filesystem::path{AFTERIMAGE_GOLDEN_DIR} / "1" / name;
}

void check_is_whole(const Replay& replay) {
  const auto expected = nlohmann::json::parse(std::ifstream{golden("recording.json")});
  CHECK(nlohmann::json::diff(expected, nlohmann::json(transcript_of(replay))).dump() == "[]");

  const Census& census = Reel::of(replay).contents().census;
  for (const RecordedMark& mark : must(replay.marks(replay.first_tick(), replay.last_tick()))) {
    CHECK(std::ranges::any_of(census.stretches.at(mark.kind),
                              [&](TickRange stretch) { return stretch.contains(mark.tick); }));
  }
}

void check_catalog(Site& site) {
  Store store = site.open();
  const Uuid ann = *Uuid::parse("00112233445566778899aabbccddeeff");
  const Search all_that_it_is{.player = "ANN",
                              .world = "below",
                              .place = {{{3, 66, -3}}},
                              .kind = "duel",
                              .label = "gold",
                              .server = "lobby"};
  const std::vector<Entry> entries = must(store.find(all_that_it_is).get());
  REQUIRE(entries.size() == 2);
  CHECK(entries[0].pinned == entries[1].shared);
  CHECK(entries[0].pinned != entries[1].pinned);

  for (const Entry& entry : entries) {
    CHECK(entry.players == std::vector<Entry::Player>{{ann, "Ann"}});
    CHECK(entry.ticks == 81);
    CHECK(entry.digest == must(verify(golden("recording.aimg"))).digest);
    const Fetched fetched = must(store.fetch(entry.id).get());
    CHECK(fetched.warnings.empty());
    check_is_whole(fetched.replay);
  }
  const Receipt added = must(store.save(must(load(golden("journal.aimg")))).get());
  check_is_whole(must(store.fetch(added.id).get()).replay);
  CHECK(site.count("sections") == 4);
}

TEST_CASE("a recording of format 1 opens whole") {
  CHECK(must(verify(golden("recording.aimg"))).complete);
  check_is_whole(must(load(golden("recording.aimg"))));
}

TEST_CASE("a signed recording of format 1 opens whole, and verifies with its key alone") {
  CHECK(must(verify(golden("signed.aimg"), as_bytes("golden"))).complete);
  CHECK_FALSE(verify(golden("signed.aimg"), as_bytes("silver")));
  check_is_whole(must(load(golden("signed.aimg"), as_bytes("golden"))));
}

TEST_CASE("a journal of format 1 opens whole") {
  CHECK_FALSE(must(verify(golden("journal.aimg"))).complete);
  check_is_whole(must(load(golden("journal.aimg"))));
}

TEST_CASE("the first release's SQLite catalog opens whole") {
  Site site;
  std::filesystem::create_directory(site.data());
  std::filesystem::copy(golden("catalog.db"), site.data());
  check_catalog(site);
}

TEST_CASE("the first release's PostgreSQL catalog opens whole") {
  if (has_postgres()) {
    Site site{"main"};
    std::ostringstream dump;
    dump << std::ifstream{golden("catalog.sql")}.rdbuf();
    must(must(catalog::connect_postgres(site.place().database))->script(dump.str()));
    check_catalog(site);
  }
}

}  // namespace
}  // namespace afterimage::testing
