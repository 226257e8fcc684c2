#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "api/backstage.hpp"
#include "api/link.hpp"
#include "api/screening.hpp"
#include "api/upload.hpp"

namespace afterimage::api {

/// One plugin's playbacks, by their handles, and the loading of their recordings.
class Playbacks {
 public:
  Playbacks(Backstage& backstage, Link& link) : backstage_{&backstage}, link_{&link} {}

  /// `file` holds null for a recording of the catalog's.
  void play(const plugin::Play& play, const Outcome<std::shared_ptr<Parcel>>& file,
            const Answer& answer);
  void control(const plugin::Control& control, const Answer& answer);
  void stop_all();

  /// Every 50 ms.
  void tick();

 private:
  Outcome<Screening::Order> order_of(const plugin::Play& play) const;
  void fetch(const std::string& id, const std::shared_ptr<Screening>& screening);
  void forget_finished();

  Backstage* backstage_;
  Link* link_;
  std::map<std::uint32_t, std::shared_ptr<Screening>> screenings_;
};

}  // namespace afterimage::api
