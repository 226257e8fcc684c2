#include "minecraft/outbound/chat.hpp"

#include "minecraft/text.hpp"
#include "minecraft/unicode.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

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
    out.count(utf16_length(typed.substr(0, start)));
    out.count(utf16_length(typed.substr(start)));
    out.count(words.size());
    for (const std::string& word : words) {
      out.string(word);
      out.boolean(false);  // No tooltip.
    }
  });
}

}  // namespace afterimage::minecraft
