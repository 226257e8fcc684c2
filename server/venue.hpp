#pragma once

#include <chrono>
#include <memory>
#include <random>

#include "minecraft/frames.hpp"
#include "net/loop.hpp"
#include "settings.hpp"
#include "vitals.hpp"

namespace afterimage {

class Studio;

namespace viewing {
class Programme;
}

/// What the services of one process share. All of it outlives them.
struct Venue {
  const Settings& settings;
  net::Loop& loop;
  Vitals& vitals;
  minecraft::Zlib& zlib;
  std::mt19937_64& random;
  viewing::Programme& programme;
  Store* store = nullptr;    ///< Null in a theatre that shows only the files that it was given.
  Studio* studio = nullptr;  ///< The one that the proxy feeds. Null in a theatre.
};

/// The theatre, the proxy, the plugin API: something that the loop runs until it is told to stop.
class Service {
 public:
  static constexpr std::chrono::milliseconds period{50};

  virtual ~Service() = default;

  /// Once a `period`.
  virtual void tick() = 0;
  /// Starts to wind down. The ticks go on until every service is `closed`.
  virtual void close() = 0;
  virtual bool closed() const = 0;
};

using ServicePtr = std::unique_ptr<Service>;

}  // namespace afterimage
