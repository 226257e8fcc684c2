#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/store.hpp>

#include "minecraft/outbound/outlet.hpp"
#include "viewing/commands.hpp"

namespace afterimage::viewing {

/// Answers what one viewer types, in order, though some answers must wait for the catalog.
class Prompter {
 public:
  /// Both must outlive it.
  Prompter(Viewer& viewer, minecraft::Outlet& outlet) : viewer_{&viewer}, outlet_{&outlet} {}

  /// Queues a line that they typed: to be run, or with a request's id to be completed. False if
  /// too many are waiting.
  [[nodiscard]] bool request(std::string_view line, std::optional<std::int32_t> completion = {});
  /// Runs what they typed after the slash, and answers it.
  void obey(std::string_view line);
  /// Every 50 ms.
  void tick();

  /// For a command to return, if its answer must wait: on the tick that finds `future` ready,
  /// `then` makes the answer from its value, and may wait again. So does their next command,
  /// unless it is `leave`, or controls a playback that is not about to be replaced.
  template <class T, class Then>
  Result<Reply> await(Store::Future<T> future, Then then) {
    errand_ = [future = future.share(), then = std::move(then)]() -> std::optional<Result<Reply>> {
      if (future.wait_for(std::chrono::seconds{0}) != std::future_status::ready) {
        return std::nullopt;
      }
      return future.get() ? future.get().and_then(then) : catalog_failed(future.get().error());
    };
    return Reply{};
  }

  /// The newest of the catalog that they may watch, as of a few seconds ago.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  using Errand = std::function<std::optional<Result<Reply>>()>;

  struct Request {
    std::string line;
    std::optional<std::int32_t> completion;
    Intent intent = Intent::none;
  };

  /// The cause is for the log: it may name hosts and paths.
  static Result<Reply> catalog_failed(const Error& error);
  void refresh_entries();
  void overtake_errand();
  void answer(const Errand& errand);

  Viewer* viewer_;
  minecraft::Outlet* outlet_;
  std::deque<Request> requests_;
  Errand errand_;
  Intent errand_intent_ = Intent::none;
  std::vector<Entry> entries_;
  std::int64_t entries_fresh_for_ = 0;  // In ticks.
};

}  // namespace afterimage::viewing
