#include "viewing/buttons.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

using minecraft::Gesture;

struct Binding {
  minecraft::Button button;
  std::string_view use;        // The command for a right click,
  std::string_view hit = use;  // and for a left one.
  bool follows_clicked = false;
};

constexpr std::array<Binding, minecraft::Hotbar::slots> bindings{{
    {{"clock", "Pause or play"}, "toggle"},
    {{"arrow", "Back 5 seconds (left click: one tick)"}, "skip -5", "frame -1"},
    {{"spectral_arrow", "Forward 5 seconds (left click: one tick)"}, "skip 5", "frame 1"},
    {{"stone_sword", "Previous hit or death (left click: restart)"}, "previous", "restart"},
    {{"iron_sword", "Next hit or death"}, "next"},
    {{"turtle_scute", "Slower"}, "slower"},
    {{"sugar", "Faster"}, "faster"},
    {{"compass", "Follow a player (left click: go to one)"}, "cycle", "goto", true},
    {{"barrier", "Leave"}, "leave"},
}};

/// There are no buttons, and an empty hand makes no click, so it is keys that count.
std::string command_in_first_person(const Gesture& gesture) {
  if (gesture.kind == Gesture::Kind::swap_hands) {
    return "cycle";
  }
  return gesture.kind == Gesture::Kind::drop ? "toggle" : "";
}

/// Empty for a gesture that means nothing.
std::string command_for(const Gesture& gesture, Viewer& viewer) {
  minecraft::Playhouse& stage = *viewer.auditorium().stage();
  if (gesture.kind == Gesture::Kind::sneak) {
    return viewer.controls().camera().followed ? "follow" : "";
  }
  if (stage.embodied()) {
    return command_in_first_person(gesture);
  }
  if (gesture.kind != Gesture::Kind::use && gesture.kind != Gesture::Kind::hit) {
    return {};
  }
  const Binding& binding = bindings[gesture.slot];
  if (const auto clicked = binding.follows_clicked && gesture.entity
                               ? stage.actor_of(*gesture.entity)
                               : std::nullopt) {
    return "follow " + viewer.show()->label(*clicked);
  }
  return std::string{gesture.kind == Gesture::Kind::use ? binding.use : binding.hit};
}

}  // namespace

std::span<const minecraft::Button> buttons() {
  static constexpr auto row = [] {
    std::array<minecraft::Button, bindings.size()> all;
    std::ranges::transform(bindings, all.begin(), &Binding::button);
    return all;
  }();
  return row;
}

void obey_gestures(Viewer& viewer) {
  minecraft::Playhouse* stage = viewer.auditorium().stage();
  if (stage == nullptr) {
    return;
  }
  for (const Gesture& gesture : stage->take_gestures()) {
    const std::string command = viewer.drawing() ? command_for(gesture, viewer) : "";
    const std::string line = fmt::format("{} {}", viewer.command(), command);
    if (intent_of(viewer, line) == Intent::end) {
      viewer.prompter().obey(line);
    } else if (!command.empty()) {
      run_command(viewer, line).or_else([&](const Error& error) { viewer.complain(error); });
    }
  }
}

}  // namespace afterimage::viewing
