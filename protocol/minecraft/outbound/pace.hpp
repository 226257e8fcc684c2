#pragma once

#include <afterimage/model.hpp>

namespace afterimage::minecraft {

/// How the frame that is being drawn follows from the one before.
struct Pace {
  Tick tick;
  bool backwards = false;
  bool cut = true;  ///< It does not: it comes of a seek, or begins a scene.

  /// Whether what changes in this frame is happening, rather than being skipped to or undone.
  bool is_live() const { return !backwards && !cut; }
};

}  // namespace afterimage::minecraft
