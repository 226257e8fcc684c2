#pragma once

#include <utility>

#include "venue.hpp"
#include "viewing/programme.hpp"

namespace afterimage::testing {

/// A venue that owns its parts, and has no store.
class BareVenue : public Venue {
 public:
  explicit BareVenue(Settings chosen = {})
      : Venue{settings_, loop_, vitals_, zlib_, random_, programme_},
        settings_{std::move(chosen)} {}

 private:
  Settings settings_;
  net::Loop loop_;
  Vitals vitals_;
  minecraft::Zlib zlib_;
  std::mt19937_64 random_{std::random_device{}()};
  viewing::Programme programme_{settings_, nullptr};
};

}  // namespace afterimage::testing
