#pragma once

// One command of ours, in a tree of its own or added to a server's.

#include <optional>
#include <span>
#include <string_view>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

struct Subcommand {
  std::string_view name;
  std::string_view argument;  ///< What the client calls the rest of the line. Empty if it has none.
};

/// The client completes the subcommands by itself, and asks about their arguments.
void send_command_tree(Outlet& outlet, std::string_view command,
                       std::span<const Subcommand> subcommands);

/// Sends a server's `declare_commands`, given its fields, with the command added and all else as
/// it was. It is called `command` unless the server has one of that name, and then `otherwise`.
/// Says which, or nothing if the tree cannot be read and so was not sent.
std::optional<std::string_view> send_extended_tree(Outlet& outlet, ByteView tree,
                                                   std::string_view command,
                                                   std::string_view otherwise,
                                                   std::span<const Subcommand> subcommands);

}  // namespace afterimage::minecraft
