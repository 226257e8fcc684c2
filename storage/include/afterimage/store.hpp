#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/entry.hpp>
#include <afterimage/file.hpp>
#include <afterimage/journal.hpp>
#include <afterimage/recorder.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

struct StoreOptions {
  /// Made if it is missing. Processes on one host may share it.
  std::filesystem::path data = "afterimage-data";
  /// A `postgresql://` URL. Empty for SQLite, in the data folder.
  std::string database;
  std::vector<std::uint8_t> key;  ///< Signs all that is saved. Empty for none.
  std::string server;             ///< Put into each saved header that names no server.
  Retention retention;            ///< Applied at the start, and every five minutes.
  /// How many saves may wait for the worker. As many other calls may wait beside them.
  std::size_t max_queue = 256;
  /// Hears what no caller is there to be told: that the database went away, that a waiting file is
  /// damaged. It runs on the worker, and must neither throw nor wait for the store.
  std::function<void(std::string_view warning)> on_warning;
};

/// A catalog of recordings, and the one thread that works on it. docs/storage.md has its promises.
///
/// Any thread may call. Only `open` and the destructor wait for a disk or a database: the other
/// calls queue their work, and a future may be polled, waited for or dropped. Saves run in order,
/// and so do the other calls, which overtake them. A call fails with `Errc::limit` if its queue is
/// full, `Errc::invalid` if there is no such id, and `Errc::io` if the database is away.
class Store {
 public:
  template <class T = void>
  using Future = std::future<Result<T>>;

  /// Succeeds while PostgreSQL is away. Before any call is served, the worker takes in what an
  /// earlier process left waiting in the data folder.
  [[nodiscard]] static Result<Store> open(StoreOptions options);
  Store(Store&&) noexcept;
  Store& operator=(Store&&) noexcept;
  /// Finishes all that was queued.
  ~Store();

  /// A receipt means that the recording is on a disk: in the catalog or, while the database is
  /// away, in the data folder, from where it goes in later under the same id.
  Future<Receipt> save(Replay replay);
  /// The same, for a recording that `make` makes on the worker.
  Future<Receipt> save(std::function<Result<Replay>()> make);
  /// The same, for a finished `.aimg` file, which keeps its digest and its signature. All of it is
  /// checked, and a store that has a key takes only what is signed with it.
  Future<Receipt> save_bytes(std::function<std::vector<std::uint8_t>()> read);
  /// How many saves have met a full queue.
  std::uint64_t refused() const;

  /// Journals a recording into the data folder, under a new id. Once the journal is finished it
  /// goes into the catalog, and if its process dies first, what it had does. Call this on the
  /// feed's thread. The journal may outlive the store, and then waits for the next one.
  [[nodiscard]] Result<Journal> journal(Recorder& recorder) const;

  /// Newest first.
  [[nodiscard]] Future<std::vector<Entry>> find(Search search = {});
  /// The replay is wholly in memory, so playing it never waits for a disk.
  [[nodiscard]] Future<Fetched> fetch(std::string id);
  [[nodiscard]] Future<Exported> fetch_bytes(std::string id);

  /// These set `Entry::pinned` and `Entry::shared`.
  Future<> pin(std::string id, bool pinned = true);
  Future<> share(std::string id, bool shared = true);
  /// Refuses one that is pinned.
  Future<> remove(std::string id);
  Future<Pruned> prune(Retention retention);

 private:
  class State;
  explicit Store(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace afterimage
