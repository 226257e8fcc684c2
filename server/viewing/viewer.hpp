#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/playback.hpp>

#include "viewing/auditorium.hpp"
#include "viewing/commands.hpp"
#include "viewing/programme.hpp"
#include "viewing/ticket.hpp"

namespace afterimage::viewing {

inline constexpr std::chrono::milliseconds tick_length{50};

/// A player who is in a world, in the theatre or through the proxy, and what they are watching.
class Viewer {
 public:
  /// `outlet`, `programme` and `auditorium` must outlive it.
  Viewer(minecraft::Outlet& outlet, Programme& programme, Auditorium& auditorium, Patron patron);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  const Patron& patron() const { return patron_; }
  Programme& programme() { return *programme_; }
  Auditorium& auditorium() { return *auditorium_; }

  // Watching.

  /// Ends what they were watching, and starts this. It asks nobody's leave: see `search_as`.
  Result<> watch(ShowPtr show, const Placement& placement);
  /// The same, for a caller who wants to hear of it, or to end it.
  Result<Ticket> book(ShowPtr show, const Placement& placement);
  /// Does nothing if they are not watching. `detail` is told to them, and to the ticket's holder.
  void leave(Exit why, const std::string& detail = {});

  /// Both are null unless they are watching.
  const Show* show() const { return viewing_ ? viewing_->show.get() : nullptr; }
  Playback* playback() { return viewing_ ? &viewing_->playback : nullptr; }
  bool on_stage() const { return viewing_ && viewing_->way == Placement::Way::stage; }
  /// False while a viewing waits for them to land, or to respawn.
  bool drawing() const { return viewing_ && viewing_->screen != nullptr; }

  /// Runs `control` on the playback, which there must be, and sends what it drew. The playback's
  /// callbacks are the viewer's own.
  Result<> control(const std::function<Result<>(Playback&)>& control);
  /// Looks through an actor's eyes, or with nobody their own. Fails unless they are on a stage.
  Result<> follow(std::optional<ActorIndex> actor);
  std::optional<ActorIndex> followed() const;

  /// Answers what they have typed, and plays a tick.
  void tick();

  // Commands.

  /// What they type to reach us, without its slash.
  std::string_view command() const { return command_; }
  /// `command` must outlive it.
  void rename_command(std::string_view command) { command_ = command; }

  /// Queues a line that they typed: to be run, or with a request's id to be completed. False if
  /// too many are waiting.
  [[nodiscard]] bool request(std::string_view line, std::optional<std::int32_t> completion = {});
  /// Runs what they typed after the slash, and answers it.
  void obey(std::string_view line);
  void tell(std::string_view text, std::string_view colour = "gray");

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

  struct Viewing {
    ShowPtr show;
    Playback playback;
    Placement::Way way;
    bool hold = false;
    minecraft::Screen* screen = nullptr;
    std::shared_ptr<Ticket::Stub> stub;
    std::optional<ActorIndex> to_follow;  // Once there is a screen.
    std::int64_t idle_ticks = 0;          // Without a screen, or on the last frame.
    bool just_moved = false;              // A control has drawn this tick's frame.
  };

  struct Request {
    std::string line;
    std::optional<std::int32_t> completion;
    Intent intent = Intent::none;
  };

  Result<> take_screen();
  void wait_for_screen();
  void play();
  void notify(Event event);
  void release(Exit why, const std::string& detail = {});

  /// The cause is for the log: it may name hosts and paths.
  static Result<Reply> catalog_failed(const Error& error);
  void refresh_entries();
  void answer_requests();
  void overtake_errand();
  void answer(const Errand& errand);
  std::string complaint(const Error& error) const;
  void report_stand_ins();

  minecraft::Outlet* outlet_;
  Programme* programme_;
  Auditorium* auditorium_;
  Patron patron_;
  std::optional<Viewing> viewing_;

  std::string_view command_ = usual_command;
  std::deque<Request> requests_;
  Errand errand_;
  Intent errand_intent_ = Intent::none;
  std::vector<Entry> entries_;
  std::int64_t entries_fresh_for_ = 0;  // In ticks.
  std::size_t stand_ins_reported_ = 0;
};

}  // namespace afterimage::viewing
