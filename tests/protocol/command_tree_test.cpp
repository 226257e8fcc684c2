#include "minecraft/outbound/command_tree.hpp"

#include <optional>
#include <string_view>

#include "hex.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

TEST_CASE("a server's own command is found behind a mod's argument that is wrapped for Velocity") {
  const Bytes tree = testing::hex(
      "03  00 01 02"                                // Three nodes: the root,
      "02 00 04 'zone' 80 fe ff ff 0f 40 02 7f 7f"  // the argument,
      "01 01 01 06 'replay'  00");                  // and the command that takes it.
  Outlet outlet{Version::newest(), [](ByteView /*packet*/) {}};

  const auto name = send_extended_tree(outlet, tree, "replay", "afterimage", {});
  CHECK(name == std::optional<std::string_view>{"afterimage"});
}

}  // namespace
}  // namespace afterimage::minecraft
