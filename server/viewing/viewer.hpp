#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/controls.hpp>

#include "viewing/auditorium.hpp"
#include "viewing/commands.hpp"
#include "viewing/invitations.hpp"
#include "viewing/performance.hpp"
#include "viewing/projector.hpp"
#include "viewing/prompter.hpp"
#include "viewing/race.hpp"

namespace afterimage::viewing {

/// A player who is in a world, in the theatre or through the proxy, and what they are watching.
class Viewer {
 public:
  /// `outlet`, `programme` and `auditorium` must outlive it.
  Viewer(minecraft::Outlet& outlet, Programme& programme, Auditorium& auditorium, Patron patron);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  const Patron& patron() const { return patron_; }
  bool is_staff() const { return programme_->is_staff(patron_); }
  Programme& programme() { return *programme_; }
  Auditorium& auditorium() { return *auditorium_; }
  Prompter& prompter() { return prompter_; }
  Invitations& invitations() { return invitations_; }
  /// It is never on while they are watching.
  Race& race() { return race_; }

  // Coming and going. Nobody's leave is asked: see `Programme::search_as`.

  /// Ends what they were watching, and starts a performance of their own.
  Result<> watch(ShowPtr show, const Placement& placement);
  /// Ends what they were watching, and seats them at this, which must then be drawn. `placement`
  /// has its anchors.
  Result<> join(std::shared_ptr<Performance> performance, const Placement& placement);
  /// The same, and draws it.
  Result<> attend(const std::shared_ptr<Performance>& performance, const Placement& placement);
  /// Does nothing if they are not watching. `detail` is told to them, and to the ticket's holder.
  void leave(Exit why, const std::string& detail = {});

  /// Null unless they are watching.
  std::shared_ptr<Performance> performance() const {
    return viewing_ ? viewing_->performance : nullptr;
  }
  const Show* show() const { return viewing_ ? &viewing_->performance->show() : nullptr; }
  bool on_stage() const { return viewing_ && viewing_->way == Placement::Way::stage; }
  /// False while they are waited for to land, or to respawn.
  bool drawing() const { return viewing_ && viewing_->screen != nullptr; }
  /// Whether they would see a frame that was played now.
  bool ready() const { return drawing() && !viewing_->screen->settling(); }

  // While they are watching. Press controls within `Performance::control`, or its like.

  Controls controls() { return {viewing_->performance->playback(), viewing_->projector}; }
  // In place the camera is their real body's, so these fail unless they are on a stage.
  Result<> follow(std::optional<ActorIndex> actor);
  Result<> cycle_follow();
  /// With nobody, to the player after the one that they last went to.
  Result<> go_to(std::optional<ActorIndex> actor);

  void end_frame();

  /// Answers what they have typed and pressed, moves their ghosts, and keeps their bars up to date.
  void tick();

  // Chat.

  /// What they type to reach us, without its slash.
  std::string_view command() const { return command_; }
  /// `command` must outlive it.
  void rename_command(std::string_view command) { command_ = command; }

  void tell(const Line& line, std::string_view colour = "gray");
  void complain(const Error& error) { tell(complaint(error), "red"); }
  /// What to tell them of an error. If it is not of their making, it is logged too.
  std::string complaint(const Error& error) const;

 private:
  struct Viewing {
    std::shared_ptr<Performance> performance;
    Placement::Way way;
    Projector projector;
    minecraft::Screen* screen = nullptr;
    std::int64_t ticks = 0;  // Without a screen, and then with it.
    std::size_t stand_ins_reported = 0;
  };

  Result<> check_stage() const;
  void take_screen(minecraft::Screen& screen);
  void wait_for_screen();
  void attend_screen();
  void release(Exit why, const std::string& detail = {});
  const auto& stand_ins() const { return viewing_->screen->lexicon().stand_ins(); }
  void report_stand_ins();

  minecraft::Outlet* outlet_;
  Programme* programme_;
  Auditorium* auditorium_;
  Patron patron_;
  Prompter prompter_;
  Invitations invitations_;
  Race race_{*this};
  std::optional<Viewing> viewing_;

  std::string_view command_ = usual_command;
};

}  // namespace afterimage::viewing
