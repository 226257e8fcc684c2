#pragma once

// What a caller may ask of a performance, and what it hears back.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

#include "viewing/programme.hpp"

namespace afterimage::viewing {

class Performance;
class Viewer;

struct Placement {
  enum class Way {
    /// In place if it is a recording whose arena the player has loaded, or if anchors are given
    /// where they have. Otherwise on a stage.
    best,
    in_place,  ///< In the live world. A theatre has none.
    stage,     ///< In a world of its own, on the ground that it was recorded with.
  };

  Way way = Way::best;
  /// None is where it was recorded. One is for the first scene, and shifts the others as far.
  /// Otherwise there is one for each scene. A stage has no use for them.
  std::vector<BlockPos> anchors;
  /// Whether the last frame stays until somebody leaves. Otherwise it stays for two seconds.
  bool hold = false;
  /// Whether `best` is in place only if the recording names this very server and world. Another
  /// arena's craters would show what is behind the walls of this one.
  bool only_at_home = false;
};

/// Why a viewer is no longer watching.
enum class Exit {
  finished,   ///< It played to its end, and was not to be held.
  left,       ///< The player asked to.
  stopped,    ///< The ticket's holder did.
  replaced,   ///< They began to watch something else.
  disturbed,  ///< Their real body was hurt, died, or was sent to another world or server.
  failed,     ///< The recording is damaged, or they could not be taken to a stage.
  quit,       ///< They are no longer connected.
  closing,    ///< The program is stopping.
};

/// One of the marks that `Playback::on_mark` hears.
struct Marked {
  RecordedMark mark;
  std::optional<Vec3> place;
};

/// Play has reached the last tick.
struct Ended {};

/// One viewer is no longer watching.
struct Left {
  Uuid viewer;
  Exit why;
  std::string detail;  ///< For a person. It may be empty.
};

using Event = std::variant<Marked, Ended, Left>;

/// A caller's hold on a performance. It may outlive the viewers, or they it, and it is never called
/// back.
class Ticket {
 public:
  /// For nobody, until they are admitted.
  Ticket(ShowPtr show, Placement placement);
  Ticket(Ticket&&) noexcept = default;
  Ticket& operator=(Ticket&& other) noexcept {
    std::swap(performance_, other.performance_);
    return *this;
  }
  /// Sends away whoever is still watching.
  ~Ticket();

  /// Ends what they were watching. Draw the performance once all have been admitted.
  Result<> admit(Viewer& viewer);
  /// Take its events every tick: past 4,096, marks are left out.
  Performance& performance() const { return *performance_; }

 private:
  std::shared_ptr<Performance> performance_;
};

}  // namespace afterimage::viewing
