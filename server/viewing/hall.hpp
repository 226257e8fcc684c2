#pragma once

#include <cstdint>
#include <string>

#include "viewing/auditorium.hpp"

namespace afterimage::viewing {

/// A viewer's own corner of the theatre: a stage, which between shows is the lobby.
class Hall final : public Auditorium {
 public:
  /// Logs them into the lobby. `outlet` must outlive it. `leave_to` is a server's name, or empty.
  Hall(minecraft::Outlet& outlet, const Patron& patron, std::uint64_t seed,
       std::string leave_to = {});

  /// Starts the show if there is only one, and otherwise says how to choose.
  static void welcome(Viewer& viewer);

  std::optional<Vec3> position() const override { return std::nullopt; }
  Studio* studio() override { return nullptr; }
  minecraft::live::Booth* booth() override { return nullptr; }
  Result<Placement::Way> choose(const Show& show, const Placement& placement) const override;
  minecraft::Screen* open(Placement::Way /*way*/) override { return &stage_; }
  minecraft::Playhouse* stage() override { return &stage_; }
  minecraft::Bars& bars() override { return bars_; }
  void close() override;
  Result<std::string> show_out(bool was_watching) override;

 private:
  minecraft::Outlet* outlet_;
  minecraft::Playhouse stage_;
  minecraft::Bars bars_;
  std::string leave_to_;
};

}  // namespace afterimage::viewing
