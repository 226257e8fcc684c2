#pragma once

#include <optional>
#include <string>

#include <afterimage/file.hpp>

#include "disk.hpp"
#include "progress.hpp"

namespace afterimage::review {

/// What `verify` makes of a recording.
struct Check {
  enum class Signature {
    none,
    unchecked,  ///< There was no key, or the wrong one, so an edit could have gone unnoticed.
    checked,
  };

  std::string digest;    ///< As the file states it, which means nothing after a failure.
  bool complete = true;  ///< False for a journal.
  Signature signature = Signature::none;
  std::optional<std::string> failure;
};

struct CheckedReplay {
  Replay replay;
  Check check;
};

/// A recording that does not verify may still be worth a look, so this fails only if it cannot be
/// opened at all, with the key or without.
[[nodiscard]] Result<CheckedReplay> open_and_check(const SourcePtr& source, Key key,
                                                   const Progress& progress = {});

}  // namespace afterimage::review
