#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "cutter.hpp"

namespace afterimage {

/// Says what of a rerun's present tick may be in a shot. All that keeps a concealed player out of a
/// capture is here.
class Viewfinder {
 public:
  /// All must outlive it. Those in `hidden` are left out of every tick.
  Viewfinder(const Rerun& rerun, const Shot& shot, const std::set<Uuid>& hidden)
      : rerun_{&rerun}, shot_{&shot}, hidden_{&hidden} {}

  bool sees(WorldId world, BlockPos at) const;
  /// Whether it is drawn.
  bool sees(const Rerun::Body& body) const { return body.is_there() && may_name(body); }
  /// The mark as it may be shown, naming only those who are in the shot.
  std::optional<Mark> admit(const FeedState::MarkEvent& event) const;

 private:
  bool conceals(const Rerun::Body& body) const;
  bool may_name(const Rerun::Body& body) const;
  bool gives_away(std::string_view text) const;

  const Rerun* rerun_;
  const Shot* shot_;
  const std::set<Uuid>* hidden_;
};

}  // namespace afterimage
