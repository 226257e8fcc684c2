#include "proxy/proxy.hpp"

namespace afterimage::proxy {

std::unique_ptr<login::Host> open(Venue& /*venue*/) {
  return nullptr;
}

}  // namespace afterimage::proxy
