// Keeps a black box, and stores a capture at each death: all that a plugin has to do. The game is
// a script, in which Runner pearls away from Hunter and takes a portal, but does not get far.

#include <chrono>
#include <iostream>
#include <vector>

#include <afterimage/black_box.hpp>
#include <afterimage/feed.hpp>
#include <afterimage/store.hpp>

#include "script.hpp"

using namespace afterimage;
using namespace std::chrono_literals;

namespace {

template <class T>
bool succeeded(const Result<T>& result) {
  if (!result) {
    std::cerr << "error: " << result.error().message << '\n';
  }
  return result.has_value();
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory throws.
int main(int argc, char** argv) {
  if ((argc != 2 && argc != 3) || argv[1][0] == '-') {
    std::cerr << "usage: chase DATA_FOLDER [DATABASE_URL]\n";
    return 2;
  }
  Result<Store> store = Store::open({.data = argv[1],
                                     .database = argc == 3 ? argv[2] : "",
                                     .server = "survival",
                                     .on_warning = [](std::string_view warning) {
                                       std::cerr << "warning: " << warning << '\n';
                                     }});
  if (!succeeded(store)) {
    return 1;
  }

  Feed feed;
  BlackBox box{feed};
  std::vector<Store::Future<Receipt>> saves;

  // The snapshot is all that the game's thread pays for. The store's worker cuts it.
  const auto save = [&](const Snapshot& snapshot) {
    saves.push_back(store->save([snapshot] { return snapshot.cut(); }));
  };
  const auto on_death = [&](ActorId victim) {
    succeeded(box.capture(victim, {.header = {.kind = "death"}, .after = 2s}, save));
  };
  const auto on_vanish = [&](Uuid moderator) { box.hide(moderator); };

  game::Chase chase{feed, on_death, on_vanish};
  for (Tick tick; tick < game::Chase::end; ++tick) {
    chase.play(tick);
    succeeded(feed.commit(tick));
  }
  box.flush();

  for (Store::Future<Receipt>& future : saves) {
    const Result<Receipt> receipt = future.get();
    if (!succeeded(receipt)) {
      return 1;
    }
    std::cout << "Captured ticks " << receipt->first.count << " to " << receipt->last.count
              << " as " << receipt->id << '\n';
  }
}
