#pragma once

#include <memory>
#include <string>

#include "api/errands.hpp"
#include "api/games.hpp"
#include "api/loader.hpp"
#include "venue.hpp"

namespace afterimage::api {

/// What all plugins share. It outlives them.
struct Backstage {
  Venue& venue;
  std::string token;
  Games games{venue};
  Loader loader;
  Errands errands;
  /// Each journal holds a copy until it is finished, since it has a thread and a file.
  std::shared_ptr<void> journals = std::make_shared<char>();
};

}  // namespace afterimage::api
