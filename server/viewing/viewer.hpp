#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/playback.hpp>

#include "minecraft/outbound/stage.hpp"
#include "viewing/commands.hpp"
#include "viewing/programme.hpp"
#include "viewing/ticket.hpp"

namespace afterimage::viewing {

inline constexpr std::chrono::milliseconds tick_length{50};

/// A player in the theatre, and what they are watching.
class Viewer {
 public:
  /// Sends them into the lobby, or into the show if there is only one. `outlet` and `programme`
  /// must outlive it.
  Viewer(minecraft::Outlet& outlet, Programme& programme, Uuid uuid, std::string name,
         std::uint64_t seed);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  const Patron& patron() const { return patron_; }
  Programme& programme() { return *programme_; }
  minecraft::Stage& stage() { return stage_; }
  /// Both are null in the lobby.
  const Show* show() const { return show_.get(); }
  Playback* playback() { return playback_ ? &*playback_ : nullptr; }

  /// Ends what they were watching, and starts this. It asks nobody's leave: see `search_as`.
  Result<> watch(ShowPtr show, const Placement& placement);
  /// The same, for a caller who wants to hear of it, or to end it.
  Result<Ticket> book(ShowPtr show, const Placement& placement);
  /// Does nothing if they are not watching. `detail` is told to them, and to the ticket's holder.
  void leave(Exit why, std::string detail = {});

  /// Runs `control` on the playback, which there must be, and sends what it drew. The playback's
  /// callbacks are the viewer's own.
  Result<> control(const std::function<Result<>(Playback&)>& control);
  /// Looks through an actor's eyes, or with nobody their own. Fails unless they are on a stage.
  Result<> follow(std::optional<ActorIndex> actor);
  bool on_stage() const { return playback_.has_value(); }

  /// For a command to return, if its answer must wait: on the tick that finds `future` ready,
  /// `then` makes the answer from its value, and may wait again.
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
  /// Their next command should wait, since this one has yet to be answered.
  bool waiting() const { return errand_ != nullptr; }

  /// The newest of the catalog that they may watch, as of a few seconds ago.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Starts to wait for them, if they are older than that.
  void refresh_entries();

  /// Runs what they typed after the slash, and answers it.
  void obey(std::string_view line);
  /// Plays a tick, sends up to `most_chunks` of ground, and says how many it sent.
  std::size_t tick(std::size_t most_chunks);

 private:
  using Errand = std::function<std::optional<Result<Reply>>()>;

  /// The cause is for the log: it may name hosts and paths.
  static Result<Reply> catalog_failed(const Error& error);
  void answer(const Errand& errand);
  void tell(std::string_view text);
  void complain(const Error& error);
  void report_stand_ins();
  void notify(Event event);
  void release(Exit why, std::string detail);

  minecraft::Outlet* outlet_;
  Programme* programme_;
  Patron patron_;
  minecraft::Stage stage_;
  ShowPtr show_;
  std::optional<Playback> playback_;
  std::shared_ptr<Ticket::Stub> stub_;
  bool just_moved_ = false;  // A command has drawn this tick's frame.
  Errand errand_;
  std::vector<Entry> entries_;
  std::int64_t entries_fresh_for_ = 0;  // In ticks.
  std::size_t stand_ins_reported_ = 0;
};

}  // namespace afterimage::viewing
