#pragma once

#include <functional>
#include <memory>
#include <string>

#include <afterimage/result.hpp>

#include "login/arrival.hpp"
#include "venue.hpp"

namespace afterimage::login {

/// Listens for Minecraft clients of any version, and finds out who they are. Closing it stops the
/// listening, and turns away those who are not yet through.
class Gate : public Service {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Gate>> open(Venue& venue,
                                                          std::function<void(Arrival)> on_arrival);

  /// `HOST:PORT`, with the port that it got.
  virtual const std::string& address() const = 0;
};

/// The theatre or the proxy: what is behind the gate.
class Host : public Service {
 public:
  virtual void admit(Arrival arrival) = 0;
};

}  // namespace afterimage::login
