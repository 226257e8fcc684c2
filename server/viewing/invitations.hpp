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
    std::int64_t ticks_of_quiet = 0;  ///< Until another from that host is news.
  };

  /// Replaces the host's last one, and says whether it is news. Only one in two minutes is, so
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
