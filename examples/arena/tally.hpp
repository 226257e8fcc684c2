#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <ostream>
#include <string_view>

#include "network.hpp"

namespace arena {

/// How the match went for the clients of one lag.
struct Tally {
  /// By intent, how many shots had each outcome.
  std::array<std::map<std::string_view, int>, intents> shots;
  int needed_rewind = 0;   ///< Shots aimed true that miss their target as the server now has it.
  double worst_error = 0;  ///< Between where one of those saw its target, and where it was.
  int void_shots = 0;      ///< Fired by someone who had yet to hear that they were dead.
  int strayed = 0;
  int too_fast = 0;

  std::uint64_t snapshots = 0;
  std::uint64_t snapshot_bytes = 0;
  std::uint64_t updates = 0;
  std::uint64_t acknowledgement_bytes = 0;
};

using Tallies = std::map<std::chrono::milliseconds, Tally>;

void print(std::ostream& out, const Tallies& tallies);

}  // namespace arena
