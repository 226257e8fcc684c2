#pragma once

#include "catalog/transaction.hpp"

namespace afterimage::catalog {

/// Brings an empty or older database up to this Afterimage's schema, and refuses a newer one.
[[nodiscard]] Result<> migrate(Connection& connection);

/// Fails the transaction if a newer Afterimage has migrated the database since we connected.
void check_schema(Transaction& transaction);

}  // namespace afterimage::catalog
