#include "catalog/schema.hpp"

#include <array>

#include <fmt/format.h>

namespace afterimage::catalog {
namespace {

/// The Nth takes a database from version N - 1 to N. Once released, one is never edited.
/// A `folded_` column holds what `in_lower_case` gives.
constexpr std::array migrations{R"(
CREATE TABLE catalog_version (version BIGINT NOT NULL);
INSERT INTO catalog_version VALUES (0);

CREATE TABLE recordings (
  id           TEXT NOT NULL PRIMARY KEY,
  server       BYTEA NOT NULL,
  label        BYTEA NOT NULL,
  folded_label BYTEA NOT NULL,
  kind         BYTEA NOT NULL,
  started      BIGINT NOT NULL,
  ended        BIGINT NOT NULL,
  ticks        BIGINT NOT NULL,
  tick_rate    BIGINT NOT NULL,
  size         BIGINT NOT NULL,
  digest       TEXT NOT NULL,
  captured     BIGINT NOT NULL,
  interrupted  BIGINT NOT NULL,
  pinned       BIGINT NOT NULL DEFAULT 0,
  shared       BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX recordings_by_start ON recordings (started, id);
CREATE INDEX recordings_by_end ON recordings (pinned, ended, id);

CREATE TABLE recording_files (
  recording TEXT NOT NULL PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
  bare      BYTEA NOT NULL
);

CREATE TABLE recording_players (
  recording   TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE,
  actor       BIGINT NOT NULL,
  uuid        TEXT NOT NULL,
  name        BYTEA NOT NULL,
  folded_name BYTEA NOT NULL,
  PRIMARY KEY (recording, actor)
) {narrow};
CREATE INDEX recording_players_by_uuid ON recording_players (uuid);
CREATE INDEX recording_players_by_name ON recording_players (folded_name);

CREATE TABLE recording_scenes (
  recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE,
  scene     BIGINT NOT NULL,
  world     BYTEA NOT NULL,
  low_x BIGINT NOT NULL, low_y BIGINT NOT NULL, low_z BIGINT NOT NULL,
  high_x BIGINT NOT NULL, high_y BIGINT NOT NULL, high_z BIGINT NOT NULL,
  PRIMARY KEY (recording, scene)
) {narrow};

CREATE TABLE recording_sections (
  recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE,
  address   BYTEA NOT NULL,
  PRIMARY KEY (recording, address)
) {narrow};
CREATE INDEX recording_sections_by_address ON recording_sections (address);

CREATE TABLE sections (
  address BYTEA NOT NULL PRIMARY KEY,
  frame   BYTEA NOT NULL
))",
                                R"(
ALTER TABLE recordings ADD COLUMN subject TEXT NOT NULL DEFAULT '')"};

constexpr auto current_version = std::ssize(migrations);

std::int64_t checked_version(Transaction& transaction) {
  const std::int64_t version = transaction.number("SELECT version FROM catalog_version");
  if (version > current_version) {
    transaction.reject(
        Errc::unsupported,
        fmt::format("the catalog has schema version {}, and this Afterimage knows up to version {}",
                    version, current_version));
  } else if (version < 1) {
    transaction.reject(Errc::corrupt, "the catalog has lost its schema version");
  }
  return version;
}

/// Empty unless the database is sound, and older than this Afterimage.
std::span<const char* const> missing_migrations(Transaction& transaction) {
  const bool is_empty =
      transaction.query(std::string{transaction.dialect().find_table}, {"catalog_version"}).empty();
  const std::int64_t version = is_empty ? 0 : checked_version(transaction);
  return std::span{migrations}.subspan(
      static_cast<std::size_t>(transaction.status() ? version : current_version));
}

}  // namespace

Result<> migrate(Connection& connection) {
  // Most connections find nothing to do, and need not wait for a writer to learn that.
  Transaction look{connection, Access::read};
  const bool is_current = missing_migrations(look).empty();
  if (Result<> looked = look.commit(); !looked || is_current) {
    return looked;
  }

  Transaction transaction{connection, Access::write};
  for (const char* migration : missing_migrations(transaction)) {
    transaction.script(
        fmt::format(fmt::runtime(migration), fmt::arg("narrow", transaction.dialect().narrow)));
    transaction.query("UPDATE catalog_version SET version = version + 1");
  }
  return transaction.commit();
}

void check_schema(Transaction& transaction) {
  checked_version(transaction);
}

}  // namespace afterimage::catalog
