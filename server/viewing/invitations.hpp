#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>

namespace afterimage::viewing {

class Performance;

/// Who has lately asked one viewer to watch with them.
class Invitations {
 public:
  struct Invitation {
    Uuid host;
    std::string name;  ///< The host's.
    std::weak_ptr<Performance> performance;
    std::int64_t ticks_left = 0;
  };

  /// Says whether it is news. It is not while the host's last one is open, which it replaces, so
  /// nobody can fill another's chat with them.
  bool add(Uuid host, std::string name, std::weak_ptr<Performance> performance);
  /// Takes a name in any case. Null if there is none.
  const Invitation* from(std::string_view name) const;
  void remove(Uuid host);
  std::vector<std::string> hosts() const;

  /// Every 50 ms.
  void tick();

 private:
  std::vector<Invitation> open_;  // The oldest first.
};

}  // namespace afterimage::viewing
