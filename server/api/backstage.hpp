#pragma once

#include <memory>
#include <string>

#include "api/errands.hpp"
#include "api/games.hpp"
#include "venue.hpp"
#include "viewing/programme.hpp"

namespace afterimage::api {

/// What all plugins share. It outlives them.
struct Backstage {
  Venue& venue;
  std::string token;
  Games games{venue};
  Errands errands;
  /// Each journal holds a copy until it is finished, since it has a thread and a file.
  std::shared_ptr<void> journals = std::make_shared<char>();
};

}  // namespace afterimage::api
