#include <atomic>
#include <thread>
#include <type_traits>
#include <utility>

#include <afterimage/store.hpp>

#include "catalog/id.hpp"
#include "catalog/keeper.hpp"
#include "catalog/work_queue.hpp"

namespace afterimage {

using catalog::Flag;
using catalog::Keeper;
using catalog::WorkQueue;

class Store::State {
 public:
  explicit State(StoreOptions options) : queue_{options.max_queue}, keeper_{std::move(options)} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { queue_.close(); }

  Result<> start() {
    return keeper_.open().map([&] { worker_ = std::jthread{[this] { run(); }}; });
  }

  /// Has the worker call `job(keeper)`.
  template <class Job>
  auto post(Job job, WorkQueue::Line line = WorkQueue::Line::quick) {
    using Outcome = std::invoke_result_t<Job, Keeper&>;
    // A task keeps its function until its future is gone. This one lets go of it as it runs, so
    // that a snapshot is freed early, and on the worker.
    auto task = std::make_shared<std::packaged_task<Outcome()>>(
        [this, job = std::move(job)]() mutable { return Job{std::move(job)}(keeper_); });
    std::future<Outcome> outcome = task->get_future();
    if (queue_.push(line, [task] { (*task)(); })) {
      return outcome;
    }

    refused_ += line == WorkQueue::Line::slow ? 1 : 0;
    std::promise<Outcome> refusal;
    refusal.set_value(fail(Errc::limit, "the store has too much to do: its queue is full"));
    return refusal.get_future();
  }

  std::uint64_t refused() const { return refused_; }
  const Keeper& keeper() const { return keeper_; }

 private:
  void run() {
    keeper_.sweep();
    while (const auto jobs = queue_.take(keeper_.tend())) {
      for (const WorkQueue::Job& job : *jobs) {
        job();
      }
    }
    keeper_.sweep();
  }

  WorkQueue queue_;
  Keeper keeper_;
  std::atomic<std::uint64_t> refused_ = 0;
  std::jthread worker_;  // Last, so that it is joined while the rest is still there.
};

Result<Store> Store::open(StoreOptions options) {
  Store store{std::make_unique<State>(std::move(options))};
  return store.state_->start().map([&] { return std::move(store); });
}

Store::Store(std::unique_ptr<State> state) : state_{std::move(state)} {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Store::Future<Receipt> Store::save(Replay replay) {
  return state_->post([replay = std::move(replay)](Keeper& keeper) { return keeper.save(replay); },
                      WorkQueue::Line::slow);
}

Store::Future<Receipt> Store::save(std::function<Result<Replay>()> make) {
  return state_->post(
      [make = std::move(make)](Keeper& keeper) {
        return make().and_then([&](const Replay& replay) { return keeper.save(replay); });
      },
      WorkQueue::Line::slow);
}

Store::Future<Receipt> Store::save_bytes(std::function<Bytes()> read) {
  return state_->post([read = std::move(read)](Keeper& keeper) { return keeper.keep(read()); },
                      WorkQueue::Line::slow);
}

std::uint64_t Store::refused() const {
  return state_->refused();
}

Result<Journal> Store::journal(Recorder& recorder) const {
  const Keeper& keeper = state_->keeper();
  return Journal::start(recorder, keeper.location().pending_file(catalog::new_id()), keeper.key(),
                        keeper.server());
}

Store::Future<std::vector<Entry>> Store::find(Search search) {
  return state_->post([search = std::move(search)](Keeper& keeper) {
    return keeper.catalog_with(search.id.value_or("")).find(search);
  });
}

Store::Future<Fetched> Store::fetch(std::string id) {
  return state_->post([id = std::move(id)](Keeper& keeper) {
    return keeper.catalog_with(id).fetch(id, keeper.key());
  });
}

Store::Future<Exported> Store::fetch_bytes(std::string id) {
  return state_->post(
      [id = std::move(id)](Keeper& keeper) { return keeper.catalog_with(id).fetch_bytes(id); });
}

Store::Future<> Store::pin(std::string id, bool pinned) {
  return state_->post([id = std::move(id), pinned](Keeper& keeper) {
    return keeper.catalog_with(id).set(id, Flag::pinned, pinned);
  });
}

Store::Future<> Store::share(std::string id, bool shared) {
  return state_->post([id = std::move(id), shared](Keeper& keeper) {
    return keeper.catalog_with(id).set(id, Flag::shared, shared);
  });
}

Store::Future<> Store::remove(std::string id) {
  return state_->post(
      [id = std::move(id)](Keeper& keeper) { return keeper.catalog_with(id).remove(id); });
}

Store::Future<Pruned> Store::prune(Retention retention) {
  return state_->post([retention](Keeper& keeper) {
    return keeper.catalog().prune(retention, catalog::utc_now());
  });
}

}  // namespace afterimage
