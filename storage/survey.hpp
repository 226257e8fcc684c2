#pragma once

// Reading a file with no index, record by record: how a journal is opened and a damaged file saved.

#include <cstddef>
#include <vector>

#include "file_archive.hpp"
#include "front.hpp"
#include "reel.hpp"

namespace afterimage {

/// What the records that fit their links add up to.
struct Survey {
  /// Bytes that hold no such record.
  struct Damage {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  /// It lists no segments. After damage there may be ticks between its scenes, or no scenes, and
  /// stand-ins for the names and actors that were lost.
  Contents contents;
  Layout layout;
  std::vector<Damage> damage;         ///< A torn tail is not counted here.
  std::size_t lost_descriptions = 0;  ///< How many stand-ins there are.
  std::size_t end = 0;                ///< Of the last record that is of use.
};

/// Fails only if the file cannot be read.
[[nodiscard]] Result<Survey> survey_records(const Front& front);

}  // namespace afterimage
