#include "minecraft/outbound/chat.hpp"

#include "minecraft/text.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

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

void send_link(Outlet& outlet, std::string_view text, std::string_view colour,
               std::string_view command) {
  outlet.send(Play::system_chat, [&](PacketWriter& out) {
    write_link(out, outlet.version().protocol(), text, colour, command);
    out.boolean(false);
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
