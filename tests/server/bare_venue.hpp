#pragma once

#include "venue.hpp"
#include "viewing/programme.hpp"

namespace afterimage::testing {

struct VenueParts {
  Settings own_settings;
  net::Loop own_loop;
  Vitals own_vitals;
  minecraft::Zlib own_zlib;
  std::mt19937_64 own_random;
  viewing::Programme own_programme;
};

/// A venue that owns its parts, and has no store.
struct BareVenue : private VenueParts, Venue {
  explicit BareVenue(const Settings& chosen = {})
      : VenueParts{chosen, {}, {}, minecraft::Zlib{}, {}, {chosen, nullptr}},
        Venue{own_settings, own_loop, own_vitals, own_zlib, own_random, own_programme} {}
};

}  // namespace afterimage::testing
