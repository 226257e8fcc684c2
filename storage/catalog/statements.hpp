#pragma once

// What is done inside the catalog's transactions.

#include <string>
#include <vector>

#include <afterimage/entry.hpp>

#include "catalog/deposit.hpp"
#include "catalog/transaction.hpp"

namespace afterimage::catalog {

void insert(Transaction& transaction, const Deposit& deposit);

std::vector<Entry> select_entries(Transaction& transaction, const Search& search);
Parts select_parts(Transaction& transaction, const std::string& id);

// Each of these adds what it removes to `pruned`.

/// A recording, and the sections that no other has.
void erase(Transaction& transaction, const std::string& id, Pruned& pruned);
void erase_unused_sections(Transaction& transaction, Pruned& pruned);
/// Stops after a few hundred, to give other writers a turn. Returns whether there may be more.
bool erase_oldest(Transaction& transaction, const Retention& retention, UtcTime now,
                  Pruned& pruned);

}  // namespace afterimage::catalog
