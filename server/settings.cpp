#include "settings.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "offline_uuid.hpp"

namespace afterimage {

bool is_listed(const std::vector<std::string>& list, Uuid uuid, std::string_view name) {
  const bool is_offline = uuid == offline_uuid(name);
  return std::ranges::any_of(list, [&](const std::string& entry) {
    if (const std::optional<Uuid> listed = Uuid::parse(entry)) {
      return listed == uuid;
    }
    return is_offline ? entry == name : boost::iequals(entry, name);
  });
}

}  // namespace afterimage
