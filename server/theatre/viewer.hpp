#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/playback.hpp>

#include "minecraft/outbound/stage.hpp"
#include "theatre/programme.hpp"

namespace afterimage::theatre {

inline constexpr std::chrono::milliseconds tick_length{50};

/// A player in the theatre, and what they are watching.
class Viewer {
 public:
  /// Sends them into the lobby, or into the show if there is only one. `outlet` and `programme`
  /// must outlive it.
  Viewer(minecraft::Outlet& outlet, const Programme& programme, Uuid uuid, std::string name,
         std::uint64_t seed);

  const Programme& programme() const { return *programme_; }
  minecraft::Stage& stage() { return stage_; }
  /// Both are null in the lobby.
  const Show* show() const { return show_; }
  Playback* playback() { return playback_ ? &*playback_ : nullptr; }

  Result<> watch(const Show& show);
  void leave();

  /// Runs what they typed after the slash, and answers it.
  void obey(std::string_view line);
  /// Plays a tick, sends up to `most_chunks` of ground, and says how many it sent.
  std::size_t tick(std::size_t most_chunks);

 private:
  void tell(std::string_view text);
  void complain(const Error& error);
  void report_stand_ins();

  minecraft::Outlet* outlet_;
  const Programme* programme_;
  std::string name_;
  minecraft::Stage stage_;
  const Show* show_ = nullptr;
  std::optional<Playback> playback_;
  bool just_moved_ = false;  // A command has drawn this tick's frame.
  std::size_t stand_ins_reported_ = 0;
};

}  // namespace afterimage::theatre
