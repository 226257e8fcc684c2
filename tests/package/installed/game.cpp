// Uses each library for something that needs its own dependencies to be linked.

#include <iostream>
#include <optional>

#include <afterimage/adapter_file.hpp>
#include <afterimage/black_box.hpp>
#include <afterimage/receiver.hpp>
#include <afterimage/replicator.hpp>
#include <afterimage/store.hpp>

using namespace afterimage;

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: game ADAPTER.toml DATA\n";
    return 2;
  }
  Feed feed{20, load_adapter(argv[1]).value()};
  const ActorId ann = feed.add({.name = "Ann"}, {.position = {0, 64, 0}});

  BlackBox box{feed};
  Replicator replicator{feed, ann};
  std::optional<Snapshot> snapshot;
  box.capture(ann, {}, [&](const Snapshot& ready) { snapshot = ready; });
  if (!feed.commit(Tick{}) || !Receiver{20}.receive(replicator.snapshot())) {
    std::cerr << "the first tick was not sent\n";
    return 1;
  }

  Store store = Store::open({.data = argv[2]}).value();
  std::cout << store.save(snapshot.value().cut().value()).get().value().id << '\n';
}
