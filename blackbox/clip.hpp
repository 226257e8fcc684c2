#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/result.hpp>

#include "rerun.hpp"

namespace afterimage {

/// Finds where a capture must start for its channels to make sense.
class Clip {
 public:
  /// `wanted` must outlive it.
  Clip(std::span<const std::string> wanted, const std::set<std::string>& open);

  /// Ticks come in order.
  void add(Tick tick, std::span<const Rerun::Written> records);

  /// The latest start at which each channel has had a keyframe by `wished`, or as soon after as it
  /// can. Fails if one is unknown, or needs a keyframe and has none by `last`.
  Result<Tick> start(Tick wished, Tick last) const;

 private:
  struct Seen {
    bool known = false;
    bool keyed = false;
    std::vector<Tick> keyframes;
  };

  std::map<std::string_view, Seen> channels_;
};

}  // namespace afterimage
