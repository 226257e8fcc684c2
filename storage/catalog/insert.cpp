#include <algorithm>

#include <fmt/format.h>

#include "catalog/statements.hpp"
#include "letter_case.hpp"

namespace afterimage::catalog {
namespace {

/// Inserts `values`, `width` to a row. Rows go many to a statement, since each statement is a trip
/// to the server.
void insert_rows(Transaction& transaction, std::string_view table, std::size_t width,
                 std::span<const Parameter> values, std::string_view on_conflict = {}) {
  constexpr std::size_t most_rows = 100;
  while (!values.empty()) {
    const auto batch = values.first(std::min(values.size(), most_rows * width));
    std::string rows = "($1";
    for (std::size_t i = 1; i < batch.size(); ++i) {
      rows += fmt::format("{}${}", i % width == 0 ? "), (" : ", ", i + 1);
    }
    transaction.query(fmt::format("INSERT INTO {} VALUES {}) {}", table, rows, on_conflict),
                      {batch.begin(), batch.end()});
    values = values.subspan(batch.size());
  }
}

void insert_entry(Transaction& transaction, const Deposit& deposit) {
  const Entry& entry = deposit.entry;
  transaction.query(
      R"(INSERT INTO recordings (id, server, label, folded_label, kind, started, ended, ticks,
                                 tick_rate, size, digest, captured, interrupted, subject)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14))",
      {entry.id, as_bytes(entry.server), as_bytes(entry.label),
       as_bytes(in_lower_case(entry.label)), as_bytes(entry.kind),
       entry.started.time_since_epoch().count(),
       (entry.started + length_of(entry)).time_since_epoch().count(), entry.ticks, entry.tick_rate,
       static_cast<std::int64_t>(entry.size), entry.digest, entry.captured, entry.interrupted,
       deposit.subject ? deposit.subject->to_string() : ""});
}

void insert_players(Transaction& transaction, const Entry& entry) {
  std::vector<std::string> texts;
  texts.reserve(2 * entry.players.size());  // Parameters are views, so these must not move.
  std::vector<Parameter> values;
  for (std::int64_t index = 0; const auto& [uuid, name] : entry.players) {
    values.insert(values.end(),
                  {entry.id, index++, texts.emplace_back(uuid.to_string()), as_bytes(name),
                   as_bytes(texts.emplace_back(in_lower_case(name)))});
  }
  insert_rows(transaction, "recording_players", 5, values);
}

void insert_scenes(Transaction& transaction, const Deposit& deposit) {
  std::vector<Parameter> values;
  for (std::int64_t index = 0; const auto& [world, low, high] : deposit.scenes) {
    values.insert(values.end(), {deposit.entry.id, index++, as_bytes(world), low.x, low.y, low.z,
                                 high.x, high.y, high.z});
  }
  insert_rows(transaction, "recording_scenes", 9, values);
}

void insert_sections(Transaction& transaction, const Deposit& deposit) {
  std::vector<Parameter> uses;
  std::vector<Parameter> sections;
  for (const auto& [address, frame] : deposit.parts.sections) {
    uses.insert(uses.end(), {deposit.entry.id, address});
    if (!frame.empty()) {
      sections.insert(sections.end(), {address, frame});
    }
  }
  insert_rows(transaction, "recording_sections", 2, uses, "ON CONFLICT DO NOTHING");
  insert_rows(transaction, "sections", 2, sections, R"(
    ON CONFLICT (address) DO UPDATE SET frame = excluded.frame
    WHERE sections.frame <> excluded.frame)");
}

}  // namespace

void insert(Transaction& transaction, const Deposit& deposit) {
  const Entry& entry = deposit.entry;
  const Rows same_id = transaction.query("SELECT digest FROM recordings WHERE id = $1", {entry.id});
  if (same_id.empty()) {
    insert_entry(transaction, deposit);
    transaction.query("INSERT INTO recording_files VALUES ($1, $2)",
                      {entry.id, deposit.parts.bare});
    insert_players(transaction, entry);
    insert_scenes(transaction, deposit);
  } else if (same_id.front().front().bytes != entry.digest) {
    transaction.reject(Errc::invalid, "another recording has the id " + entry.id);
  }
  insert_sections(transaction, deposit);
}

}  // namespace afterimage::catalog
