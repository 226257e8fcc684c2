#pragma once

#include <optional>
#include <string>

#include <afterimage/result.hpp>

#include "minecraft/outbound/bars.hpp"
#include "minecraft/outbound/playhouse.hpp"
#include "viewing/programme.hpp"
#include "viewing/ticket.hpp"

namespace afterimage {
class Studio;
}

namespace afterimage::minecraft::live {
class Booth;
}

namespace afterimage::viewing {

/// Where a viewer is: in the theatre, or on a live server. Its owner ends the screens' ticks, after
/// the programme's.
class Auditorium {
 public:
  virtual ~Auditorium() = default;

  /// Where their real body is. Absent in the theatre, where they have none.
  virtual std::optional<Vec3> position() const = 0;
  /// Whether they have a world of their own to get back to.
  bool live() const { return position().has_value(); }
  // Null unless it is live.
  virtual Studio* studio() = 0;
  virtual minecraft::live::Booth* booth() = 0;

  /// In place or on a stage, or why neither.
  virtual Result<Placement::Way> choose(const Show& show, const Placement& placement) const = 0;
  /// Makes a screen ready, in place of the last. Null if they cannot be taken to it just yet.
  virtual minecraft::Screen* open(Placement::Way way) = 0;
  /// The screen that was last opened, if it is a stage.
  virtual minecraft::Playhouse* stage() = 0;
  virtual minecraft::Bars& bars() = 0;
  /// Puts them back where they are when they watch nothing.
  virtual void close() = 0;

  /// What else `/replay leave` does, and its answer.
  virtual Result<std::string> show_out(bool was_watching) = 0;
};

}  // namespace afterimage::viewing
