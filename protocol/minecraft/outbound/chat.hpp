#pragma once

// The chat box: messages, and one command with its completions.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

void send_message(Outlet& outlet, std::string_view text, std::string_view colour);

struct Subcommand {
  std::string_view name;
  std::string_view argument;  ///< What the client calls the rest of the line. Empty if it has none.
};

/// The client completes the subcommands by itself, and asks about their arguments.
void send_command_tree(Outlet& outlet, std::string_view command,
                       std::span<const Subcommand> subcommands);

/// Offers `words` in place of `typed` from its byte `start` on.
void send_completions(Outlet& outlet, std::int32_t request, std::string_view typed,
                      std::size_t start, std::span<const std::string> words);

}  // namespace afterimage::minecraft
