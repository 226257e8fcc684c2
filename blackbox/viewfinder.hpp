#pragma once

#include <optional>
#include <string_view>

#include "cutter.hpp"

namespace afterimage {

/// Says what of a rerun's present tick may be in a shot. All that keeps a concealed player out of a
/// capture is here.
class Viewfinder {
 public:
  /// All must outlive it.
  Viewfinder(const Rerun& rerun, const Shot& shot, const Secrets& secrets)
      : rerun_{&rerun}, shot_{&shot}, secrets_{&secrets} {}

  bool sees(WorldId world, BlockPos at) const;
  /// Whether it is drawn.
  bool sees(const Rerun::Body& body) const {
    return body.is_there() && sees(body.world, body.block()) && !conceals(body, false);
  }
  /// The mark as it may be shown, naming only those who are in the shot.
  std::optional<Mark> admit(const FeedState::MarkEvent& event) const;

 private:
  // Games often respawn the loser, or make them a spectator, in the very tick of the last blow.
  // So for a `blow`, it is enough that they were in the shot at the tick before.
  bool conceals(const Rerun::Body& body, bool blow) const;
  bool passes_sieve(const Rerun::Body& body, bool blow) const;
  bool may_name(const Rerun::Body& body, bool blow) const;
  bool gives_away(std::string_view text, bool blow) const;

  const Rerun* rerun_;
  const Shot* shot_;
  const Secrets* secrets_;
};

}  // namespace afterimage
