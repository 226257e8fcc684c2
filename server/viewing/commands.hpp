#pragma once

// `/replay` and its subcommands.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/result.hpp>

#include "minecraft/outbound/command_tree.hpp"

namespace afterimage::viewing {

class Viewer;

/// Lines of chat.
using Reply = std::vector<std::string>;

inline constexpr std::string_view usual_command = "replay";

/// Those of a live server, or of the theatre.
std::vector<minecraft::Subcommand> subcommands(bool live);

/// `line` has no slash. An error's message is for the player.
Result<Reply> run_command(Viewer& viewer, std::string_view line);

/// What a command does to a viewing.
enum class Intent { none, start, control, end };

Intent intent_of(Viewer& viewer, std::string_view line);

struct Completions {
  std::size_t start = 0;  ///< The byte of the line from which they replace it.
  std::vector<std::string> words;
};

/// `line` is what has been typed so far, with its slash.
Completions complete_command(Viewer& viewer, std::string_view line);

/// Reads `90` (seconds), `1:30` or `1800t` as a number of ticks.
Result<std::int64_t> parse_time(std::string_view text, int tick_rate);

}  // namespace afterimage::viewing
