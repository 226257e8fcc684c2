#pragma once

// `/replay` and its subcommands.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/result.hpp>

#include "minecraft/outbound/command_tree.hpp"

namespace afterimage::viewing {

class Viewer;

/// A line of chat.
struct Line {
  // Implicit, since most are only text.
  Line(std::string words, std::string on_click = {})
      : text{std::move(words)}, command{std::move(on_click)} {}
  Line(const char* words) : text{words} {}

  std::string text;
  std::string command;  ///< What a click on it runs: all that follows `/replay`.

  friend bool operator==(const Line&, const Line&) = default;
};

using Reply = std::vector<Line>;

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

}  // namespace afterimage::viewing
