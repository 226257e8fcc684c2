#include "minecraft/outbound/chat.hpp"

#include <algorithm>

#include "minecraft/text.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

constexpr std::uint8_t root_node = 0;
constexpr std::uint8_t literal_node = 1;
constexpr std::uint8_t argument_node = 2;
constexpr std::uint8_t runs = 0x04;
constexpr std::uint8_t has_suggestions = 0x10;

constexpr std::int32_t string_parser = 5;
constexpr std::int32_t rest_of_line = 2;

/// The client counts text in UTF-16 units.
std::size_t units_in(std::string_view text) {
  std::size_t units = 0;
  for (const std::uint8_t byte : as_bytes(text)) {
    units += (byte & 0xC0) == 0x80 ? 0 : 1;
    units += byte >= 0xF0 ? 1 : 0;
  }
  return units;
}

}  // namespace

void send_message(Outlet& outlet, std::string_view text, std::string_view colour) {
  outlet.send(Play::system_chat, [&](PacketWriter& out) {
    write_text(out, text, colour);
    out.boolean(false);  // In chat, not above the hotbar.
  });
}

void send_command_tree(Outlet& outlet, std::string_view command,
                       std::span<const Subcommand> subcommands) {
  const auto has_argument = [](const Subcommand& sub) { return !sub.argument.empty(); };
  const auto arguments = static_cast<std::size_t>(std::ranges::count_if(subcommands, has_argument));

  // The nodes are the root, the command, its subcommands, and then their arguments.
  outlet.send(Play::declare_commands, [&](PacketWriter& out) {
    const auto node = [&](int flags, std::size_t first_child, std::size_t children) {
      out.byte(static_cast<std::uint8_t>(flags));
      out.count(children);
      for (std::size_t child = 0; child < children; ++child) {
        out.count(first_child + child);
      }
    };
    out.count(2 + subcommands.size() + arguments);
    node(root_node, 1, 1);
    node(literal_node | runs, 2, subcommands.size());
    out.string(command);

    std::size_t next_argument = 2 + subcommands.size();
    for (const Subcommand& sub : subcommands) {
      const std::size_t children = has_argument(sub) ? 1 : 0;
      node(literal_node | runs, next_argument, children);
      out.string(sub.name);
      next_argument += children;
    }
    for (const Subcommand& sub : subcommands) {
      if (has_argument(sub)) {
        node(argument_node | runs | has_suggestions, 0, 0);
        out.string(sub.argument);
        out.varint(string_parser);
        out.varint(rest_of_line);
        out.string("minecraft:ask_server");
      }
    }
    out.varint(0);  // Which node is the root.
  });
}

void send_completions(Outlet& outlet, std::int32_t request, std::string_view typed,
                      std::size_t start, std::span<const std::string> words) {
  outlet.send(Play::tab_complete, [&](PacketWriter& out) {
    out.varint(request);
    out.count(units_in(typed.substr(0, start)));
    out.count(units_in(typed.substr(start)));
    out.count(words.size());
    for (const std::string& word : words) {
      out.string(word);
      out.boolean(false);  // No tooltip.
    }
  });
}

}  // namespace afterimage::minecraft
