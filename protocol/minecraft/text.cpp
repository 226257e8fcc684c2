#include "minecraft/text.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "minecraft/unicode.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::string_view section_sign = "\xC2\xA7";

// Each level scans all that is below it, so these bound the work on a hostile component.
constexpr int max_depth = 16;
constexpr std::size_t max_parts = 1024;

/// Valid UTF-8 without its section signs, and without the `following` characters after each.
std::string without_section_signs(std::string_view utf8, std::size_t following) {
  std::string out;
  for (std::size_t at = 0; (at = utf8.find(section_sign)) != std::string_view::npos;) {
    out += utf8.substr(0, at);
    utf8.remove_prefix(at + section_sign.size());
    utf8.remove_prefix(valid_utf8(utf8, following).size());
  }
  return out += utf8;
}

void write_words(NbtCompound& component, std::string_view text, std::string_view colour) {
  // Made valid first, or taking a sign out could join the stray bytes around it into another.
  component.string("text", without_section_signs(valid_utf8(text), 0));
  if (!colour.empty()) {
    component.string("color", colour);
  }
}

/// A client disconnects on a click event that has anything else.
bool can_be_typed(std::string_view command) {
  constexpr std::size_t longest = 256;
  const auto is_control = [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; };
  return command.size() <= longest && command.find(section_sign) == std::string_view::npos &&
         std::ranges::none_of(command, is_control);
}

/// Gathers what a tree of components says.
class Reading {
 public:
  void component(const Nbt& tag, int depth = 0) {
    if (depth > max_depth || parts_left_ == 0) {
      return;
    }
    --parts_left_;

    if (const auto literal = tag.string()) {
      say(*literal);
    } else if (const auto number = tag.integer()) {
      say(std::to_string(*number));
    } else if (tag.type() == NbtType::compound) {
      content(tag, depth + 1);
      list(tag["extra"], depth + 1);
    } else {
      list(tag, depth + 1);
    }
  }

  std::string take() { return std::move(said_); }

 private:
  void say(std::string_view text) {
    const std::string plain = without_section_signs(text, 1);
    const std::string_view fits = whole_characters(plain, max_plain_text - said_.size());
    said_ += fits;
    if (fits.size() < plain.size()) {
      parts_left_ = 0;
    }
  }

  void list(const Nbt& tag, int depth) {
    for (const Nbt& element : tag.elements(parts_left_)) {
      component(element, depth);
    }
  }

  void content(const Nbt& compound, int depth) {
    // A list holds one type, so in a list of compounds a bare value is wrapped under an empty name.
    for (const std::string_view name : {"text", "", "keybind"}) {
      if (const Nbt value = compound[name]) {
        component(value, depth);
        return;
      }
    }
    if (const auto key = compound["translate"].string()) {
      say(*key);
      arguments(compound["with"].elements(parts_left_), depth);
    }
  }

  void arguments(const std::vector<Nbt>& tags, int depth) {
    for (const Nbt& tag : tags) {
      say(&tag == &tags.front() ? "(" : ", ");
      component(tag, depth);
    }
    say(tags.empty() ? "" : ")");
  }

  std::string said_;
  std::size_t parts_left_ = max_parts;
};

}  // namespace

std::string plain_text(const Nbt& component) {
  Reading reading;
  reading.component(component);
  return reading.take();
}

void write_text(PacketWriter& out, std::string_view text, std::string_view colour) {
  NbtCompound component{out};
  write_words(component, text, colour);
}

void write_link(PacketWriter& out, std::int32_t protocol, std::string_view text,
                std::string_view colour, std::string_view command) {
  NbtCompound component{out};
  write_words(component, text, colour);
  if (!can_be_typed(command)) {
    return;
  }
  const bool renamed = protocol >= 770;
  component.compound(renamed ? "click_event" : "clickEvent")
      .string("action", "run_command")
      .string(renamed ? "command" : "value", command);
  component.compound(renamed ? "hover_event" : "hoverEvent")
      .string("action", "show_text")
      .string(renamed ? "value" : "contents", command);
}

}  // namespace afterimage::minecraft
