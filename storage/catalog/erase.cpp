// A recording and its sections go in as one transaction, and writers take turns. So a section that
// no recording has here is not one that another process is about to use.

#include <chrono>

#include <fmt/format.h>

#include "catalog/statements.hpp"

namespace afterimage::catalog {
namespace {

void erase_sections(Transaction& transaction, std::string_view condition,
                    const std::vector<Parameter>& parameters, Pruned& pruned) {
  const std::string sql = fmt::format(
      "DELETE FROM sections WHERE {} RETURNING CAST(length(frame) AS BIGINT)", condition);
  for (const Row& row : transaction.query(sql, parameters)) {
    ++pruned.sections;
    pruned.bytes += static_cast<std::uint64_t>(row[0].number);
  }
}

std::uint64_t total_bytes(Transaction& transaction) {
  return static_cast<std::uint64_t>(transaction.number(R"(
    SELECT (SELECT coalesce(sum(length(bare)), 0) FROM recording_files)
         + (SELECT coalesce(sum(length(frame)), 0) FROM sections))"));
}

}  // namespace

void erase(Transaction& transaction, const std::string& id, Pruned& pruned) {
  erase_sections(transaction, R"(
    address IN (SELECT address FROM recording_sections WHERE recording = $1)
    AND NOT EXISTS (SELECT 1 FROM recording_sections AS other
                    WHERE other.address = sections.address AND other.recording <> $1))",
                 {id}, pruned);
  pruned.bytes += static_cast<std::uint64_t>(transaction.number(
      "SELECT CAST(length(bare) AS BIGINT) FROM recording_files WHERE recording = $1", {id}));
  transaction.query("DELETE FROM recordings WHERE id = $1", {id});
  ++pruned.recordings;
}

void erase_unused_sections(Transaction& transaction, Pruned& pruned) {
  erase_sections(transaction, R"(
    NOT EXISTS (SELECT 1 FROM recording_sections AS uses WHERE uses.address = sections.address))",
                 {}, pruned);
}

bool erase_oldest(Transaction& transaction, const Retention& retention, UtcTime now,
                  Pruned& pruned) {
  constexpr std::int64_t batch = 200;
  // Measured afresh in each transaction, or two prunes at once would remove twice too much.
  const std::uint64_t total = retention.max_bytes ? total_bytes(transaction) : 0;
  const std::uint64_t freed_before = pruned.bytes;

  const Rows oldest = transaction.query(
      "SELECT id, ended FROM recordings WHERE pinned = 0 ORDER BY ended, id LIMIT $1", {batch});
  for (const Row& row : oldest) {
    const auto age = std::chrono::ceil<std::chrono::seconds>(
        now - UtcTime{std::chrono::milliseconds{row[1].number}});
    const std::uint64_t left = total - (pruned.bytes - freed_before);
    const bool too_old = retention.max_age && age > *retention.max_age;
    const bool too_large = retention.max_bytes && left > *retention.max_bytes;
    if (!too_old && !too_large) {
      return false;
    }
    erase(transaction, row[0].bytes, pruned);
  }
  return std::ssize(oldest) == batch;
}

}  // namespace afterimage::catalog
