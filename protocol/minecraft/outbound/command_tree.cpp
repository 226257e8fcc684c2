#include "minecraft/outbound/command_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace afterimage::minecraft {
namespace {

// A node's flags.
constexpr std::uint8_t node_type = 0x03;
constexpr std::uint8_t root_node = 0;
constexpr std::uint8_t literal_node = 1;
constexpr std::uint8_t argument_node = 2;
constexpr std::uint8_t runs = 0x04;
constexpr std::uint8_t redirects = 0x08;
constexpr std::uint8_t has_suggestions = 0x10;

constexpr std::int32_t string_parser = 5;
constexpr std::int32_t rest_of_line = 2;

/// Most parsers have no properties. Nor, for all we can tell, has one that a mod brings,
/// unless the server has wrapped it for Velocity with CrossStitch.
void skip_parser(PacketReader& in, std::int32_t protocol) {
  const std::int32_t added = protocol >= 771 ? 1 : 0;  // `hex_color` came in ahead of these.
  const std::int32_t score_holder = 30 + added;
  const std::int32_t time = 42 + added;
  const std::int32_t last_with_registry = time + (protocol >= 770 ? 5 : 4);
  constexpr std::int32_t entity = 6;
  constexpr std::int32_t wrapped = -256;

  const std::int32_t parser = in.varint();
  if (1 <= parser && parser <= 4) {  // Float, double, integer and long may each have two bounds.
    const auto bounds = static_cast<std::size_t>(std::popcount(in.byte() & 3U));
    in.skip(bounds * (parser % 2 == 1 ? 4 : 8));
  } else if (parser == string_parser || parser == entity || parser == score_holder) {
    in.skip(1);
  } else if (parser == time) {
    in.skip(4);
  } else if (time < parser && parser <= last_with_registry) {
    in.sized();
  } else if (parser == wrapped) {
    in.varint();  // The mod's own parser,
    in.sized();   // and its properties.
  }
}

/// A tree, cut open where its root lists its children.
struct Tree {
  std::size_t nodes = 0;
  ByteView before;  ///< The nodes ahead of the root, and the root's flags.
  std::vector<std::int32_t> commands;
  ByteView after;
  std::int32_t root = 0;
  bool has_command = false;
};

/// The root usually comes first, so a parser that we do not know matters only if it does not.
std::optional<Tree> read_tree(ByteView fields, std::int32_t protocol, std::string_view command) {
  PacketReader in{fields};
  const std::size_t nodes = in.count();
  const ByteView first = in.rest();
  std::optional<Tree> tree;
  std::vector<std::int32_t> namesakes;
  std::vector<std::int32_t> children;

  for (std::int32_t node = 0; std::cmp_less(node, nodes) && in.ok(); ++node) {
    const std::uint8_t flags = in.byte();
    const ByteView before = in.read_of(first);
    children.resize(in.count());
    std::ranges::generate(children, [&] { return in.varint(); });
    if ((flags & node_type) == root_node && !tree && in.ok()) {
      tree = Tree{nodes, before, children, in.rest(), node};
    }
    if ((flags & redirects) != 0) {
      in.varint();
    }
    if ((flags & node_type) == literal_node && in.string() == command) {
      namesakes.push_back(node);
    } else if ((flags & node_type) == argument_node) {
      in.sized();
      skip_parser(in, protocol);
      if ((flags & has_suggestions) != 0) {
        in.sized();
      }
    }
  }

  // The packet ends by saying which node is the root, which shows that we found the right one.
  PacketWriter ending;
  ending.varint(tree ? tree->root : 0);
  if (!tree || !as_text(tree->after).ends_with(as_text(ending.view()))) {
    return std::nullopt;
  }
  tree->after = tree->after.first(tree->after.size() - ending.size());
  tree->has_command = std::ranges::any_of(tree->commands, [&](std::int32_t node) {
    return std::ranges::binary_search(namesakes, node);
  });
  return tree;
}

/// Ours go last, so that the others keep their numbers: the command, its subcommands, and then
/// their arguments.
void write_tree(PacketWriter& out, const Tree& tree, std::string_view command,
                std::span<const Subcommand> subcommands) {
  const auto has_argument = [](const Subcommand& sub) { return !sub.argument.empty(); };
  const auto arguments = static_cast<std::size_t>(std::ranges::count_if(subcommands, has_argument));
  const auto node = [&](int flags, std::string_view name, std::size_t first_child,
                        std::size_t children) {
    out.byte(static_cast<std::uint8_t>(flags));
    out.count(children);
    for (std::size_t child = 0; child < children; ++child) {
      out.count(first_child + child);
    }
    out.string(name);
  };

  out.count(tree.nodes + 1 + subcommands.size() + arguments);
  out.raw(tree.before);
  out.count(tree.commands.size() + 1);
  for (const std::int32_t child : tree.commands) {
    out.varint(child);
  }
  out.count(tree.nodes);
  out.raw(tree.after);

  node(literal_node | runs, command, tree.nodes + 1, subcommands.size());
  std::size_t next_argument = tree.nodes + 1 + subcommands.size();
  for (const Subcommand& sub : subcommands) {
    const std::size_t children = has_argument(sub) ? 1 : 0;
    node(literal_node | runs, sub.name, next_argument, children);
    next_argument += children;
  }
  for (const Subcommand& sub : subcommands) {
    if (has_argument(sub)) {
      node(argument_node | runs | has_suggestions, sub.argument, 0, 0);
      out.varint(string_parser);
      out.varint(rest_of_line);
      out.string("minecraft:ask_server");
    }
  }
  out.varint(tree.root);
}

}  // namespace

void send_command_tree(Outlet& outlet, std::string_view command,
                       std::span<const Subcommand> subcommands) {
  static constexpr std::array root{root_node};
  outlet.send(clientbound::Play::declare_commands, [&](PacketWriter& out) {
    write_tree(out, {.nodes = 1, .before = root}, command, subcommands);
  });
}

std::optional<std::string_view> send_extended_tree(Outlet& outlet, ByteView tree,
                                                   std::string_view command,
                                                   std::string_view otherwise,
                                                   std::span<const Subcommand> subcommands) {
  const std::optional<Tree> theirs = read_tree(tree, outlet.version().protocol(), command);
  if (!theirs) {
    return std::nullopt;
  }
  const std::string_view name = theirs->has_command ? otherwise : command;
  outlet.send(clientbound::Play::declare_commands,
              [&](PacketWriter& out) { write_tree(out, *theirs, name, subcommands); });
  return name;
}

}  // namespace afterimage::minecraft
