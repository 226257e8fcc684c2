#include "api/api.hpp"

namespace afterimage::api {

Result<ServicePtr> open(Venue& /*venue*/) {
  return nullptr;
}

}  // namespace afterimage::api
