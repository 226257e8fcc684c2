#pragma once

// The start of an .aimg file, up to the end of its header: all that journals and finished files,
// sound or damaged, are opened alike by.

#include <cstddef>
#include <vector>

#include <afterimage/file.hpp>

#include "chain.hpp"
#include "file_archive.hpp"
#include "tables.hpp"

namespace afterimage {

struct Front {
  ChainReader chain;
  bool is_signed = false;
  StoredHeader header;
  std::vector<Layout::Section> sections;  ///< Those of the ground area, without their keys.
  std::size_t end = 0;
};

/// What to do when the sizes in the ground area do not lead to the chain.
enum class IfAstray { refuse, search };

[[nodiscard]] Result<Front> read_front(const SourcePtr& source, Key key, IfAstray if_astray);

}  // namespace afterimage
