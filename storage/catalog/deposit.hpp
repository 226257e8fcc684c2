#pragma once

#include <optional>
#include <string>
#include <vector>

#include <afterimage/entry.hpp>
#include <afterimage/file.hpp>

#include "bytes.hpp"
#include "catalog/parts.hpp"

namespace afterimage::catalog {

/// The blocks that one scene covers, both corners included.
struct Cover {
  std::string world;
  BlockPos low;
  BlockPos high;
};

/// A recording that has been checked and taken apart, ready for a catalog.
struct Deposit {
  Entry entry;
  Receipt receipt;
  std::vector<Cover> scenes;
  Parts parts;
  std::optional<Uuid> subject;  ///< The player that its header says it is of.
};

/// `file` may be anything: all of it is decoded, and with a key its signature is checked. `now`
/// dates a recording whose header does not.
[[nodiscard]] Result<Deposit> make_deposit(std::string id, const Bytes& file, Key key, UtcTime now);

/// As an entry has it.
std::string kind_of(const Header& header);
UtcTime utc_now();
std::chrono::milliseconds length_of(const Entry& entry);

}  // namespace afterimage::catalog
