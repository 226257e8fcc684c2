#pragma once

#include <string>
#include <string_view>

#include "catalog/transaction.hpp"

namespace afterimage::catalog {

/// Brings an empty or older database up to this Afterimage's schema, and refuses a newer one.
[[nodiscard]] Result<> migrate(Connection& connection);

/// Fails the transaction if a newer Afterimage has migrated the database since we connected.
void check_schema(Transaction& transaction);

/// As the `folded_` columns hold it: with A to Z in lower case, whatever the locale.
std::string folded(std::string_view text);

}  // namespace afterimage::catalog
