#include "victim.hpp"

#include <chrono>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include <afterimage/feed.hpp>
#include <afterimage/journal.hpp>
#include <afterimage/store.hpp>

#include "faults.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

void tell_error(std::string_view message) {
  tell("error " + std::string{message});
}

void tell_outcome(const std::string& label, const Result<Receipt>& receipt) {
  if (receipt) {
    tell("whole " + label + " " + receipt->digest);
  } else {
    tell_error(receipt.error().message);
  }
}

/// A real game's disk has 50 ms a tick. Here the game may be faster or the disk busy, so it waits:
/// it never takes a tick that is over a second past what is synced.
void wait_for_disk(const Journal& journal, Tick next) {
  for (auto synced = journal.synced(); synced && next - synced->value_or(Tick{-1}) > ticks_a_second;
       synced = journal.synced()) {
    std::this_thread::sleep_for(100us);
  }
}

void play_match(Store& store, const std::string& label, bool real_time) {
  Feed feed{ticks_a_second};
  const ActorId ann = feed.add({.name = "Ann"}, {});
  feed.load({}, Section::filled_with("stone"));
  Recorder journalled = feed.record({}, {.header = {.label = label}, .on_warning = tell_error});
  Recorder saved = feed.record({}, {.header = {.label = label + "-saved"}});
  journalled.watch(ticks_a_match);
  saved.watch(ticks_a_match);
  Journal journal = store.journal(journalled).value();

  for (Tick tick; tick.count < ticks_a_match; ++tick) {
    if (real_time) {
      // It waits to be killed just before its third write.
      std::this_thread::sleep_for(
          tick.count == 2 * std::int64_t{ticks_a_second} ? 1h : 1000ms / ticks_a_second);
    }
    wait_for_disk(journal, tick);
    feed.update(ann, {.position = {static_cast<double>(tick.count), 0, 0}});
    feed.block({tick.count, 0, 0}, "air", "stone");
    feed.commit(tick);
    if (const auto synced = journal.synced()) {
      tell("fed " + label + " " + std::to_string(tick.count));
      tell("synced " + label + " " + std::to_string(synced->value_or(Tick{-1}).count));
    }
  }

  tell_outcome(label, journal.stop().get());
  if (const auto synced = journal.synced(); !synced) {
    tell_error(synced.error().message);
  }
  tell_outcome(label + "-saved", store.save(saved.stop().value()).get());
}

void flood(const std::filesystem::path& folder) {
  plan_fault(Fault::hang, 1);
  Feed feed;
  Recorder recorder = feed.record({}, {.on_warning = tell_error});
  const Journal journal = Journal::start(recorder, folder / "flood.aimg").value();
  for (Tick tick; tick.count < 20'480; ++tick) {
    // What the journal's thread takes before it hangs is off the queue, so let that be little.
    while (tick.count == 100 && std::filesystem::is_empty(folder)) {
      std::this_thread::sleep_for(100us);
    }
    feed.mark({.kind = "noise", .text = std::string(4096, 'x')});
    feed.commit(tick);
  }
  tell(recorder.recording() ? "flooded" : "flooded and stopped");
}

}  // namespace
}  // namespace afterimage::testing

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test, as it should.
int main(int argc, char** argv) {
  using namespace afterimage;
  using namespace afterimage::testing;

  const std::vector<std::string> arguments{argv + 1, argv + argc};
  if (arguments.at(1) == "flood") {
    flood(arguments[0]);
    return 0;
  }
  if (arguments.size() > 4) {
    plan_fault(static_cast<Fault>(std::stoi(arguments.at(4))), std::stoi(arguments.at(5)));
  }
  for (int match = 0; match < std::stoi(arguments.at(3)); ++match) {
    Result<Store> store = Store::open({.data = arguments[0],
                                       .key = {victim_key.begin(), victim_key.end()},
                                       .on_warning = tell_error});
    if (store) {
      play_match(*store, arguments[1] + "-" + std::to_string(match), arguments[2] == "real");
    } else {
      tell_error(store.error().message);
    }
  }
}
