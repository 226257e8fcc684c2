#include "minecraft/outbound/puppet.hpp"

#include <array>

#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

/// A player's body, and which item a client draws it using: the one that was in the hand as the
/// hand went up, for as long as it is still there.
struct Wielder {
  explicit Wielder(Flags flags) : body{outlet, lexicon, 2, {}, {.name = "Ann"}, {.flags = flags}} {}

  std::string_view drawn_using() const {
    return in_use != 0 && in_use == held[hand] ? *version.items().name(in_use) : "nothing";
  }

  void hear(PacketReader in) {
    const auto kind = version.named<clientbound::Play>(in.varint());
    in.varint();
    if (kind == clientbound::Play::entity_equipment) {
      const std::size_t slot = in.byte();
      held.at(slot) = in.varint() > 0 ? in.varint() : 0;
    } else if (kind == clientbound::Play::entity_metadata && in.byte() == 8) {
      in.varint();
      const std::uint8_t flags = in.byte();
      hand = flags >> 1 & 1;
      if ((flags & 1) == 0) {
        in_use = 0;
      } else if (in_use == 0) {
        in_use = held[hand];
      }
    }
  }

  std::array<std::int32_t, 2> held{};
  std::size_t hand = 0;
  std::int32_t in_use = 0;

  const Version& version = Version::newest();
  Outlet outlet{version, [this](ByteView packet) { hear(PacketReader{packet}); }};
  Lexicon lexicon{version, RegistryIds::ours(version)};
  Puppet body;
};

TEST_CASE("a body that appears with its shield up is drawn blocking") {
  Wielder ann{{.hand_raised = true, .off_hand = true}};
  ann.body.equip(0, "iron_sword");
  ann.body.equip(1, "shield");
  CHECK(ann.drawn_using() == "minecraft:shield");
}

TEST_CASE("a raised hand is drawn using what it holds now, whichever changed first") {
  Wielder ann{{}};
  ann.body.equip(0, "iron_sword");
  ann.body.equip(1, "shield");
  CHECK(ann.drawn_using() == "nothing");

  ann.body.move({.flags = {.hand_raised = true}}, false, false);
  ann.body.equip(0, "bow");
  CHECK(ann.drawn_using() == "minecraft:bow");

  ann.body.move({.flags = {.hand_raised = true, .off_hand = true}}, false, false);
  CHECK(ann.drawn_using() == "minecraft:shield");
  ann.body.move({}, false, false);
  CHECK(ann.drawn_using() == "nothing");
}

}  // namespace
}  // namespace afterimage::minecraft
