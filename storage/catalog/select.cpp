#include <algorithm>
#include <limits>
#include <list>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "catalog/id.hpp"
#include "catalog/statements.hpp"
#include "letter_case.hpp"
#include "limits.hpp"

namespace afterimage::catalog {
namespace {

/// A WHERE clause, and the parameters that it names.
class Filter {
 public:
  Filter(const Search& search, const Dialect& dialect) {
    if (search.id) {
      require("id = {}", bind(is_id(*search.id) ? keep(*search.id) : ""));
    }
    if (search.player) {
      require_player(*search.player);
    }
    if (search.since) {
      require("ended >= {}", bind(search.since->time_since_epoch().count()));
    }
    if (search.until) {
      require("started <= {}", bind(search.until->time_since_epoch().count()));
    }
    if (search.world || search.place) {
      require_scene(search);
    }
    if (search.kind) {
      require("kind = {}", bind(as_bytes(*search.kind)));
    }
    if (search.label && !search.label->empty()) {
      require("{}(folded_label, {}) > 0", dialect.position,
              bind(as_bytes(keep(in_lower_case(*search.label)))));
    }
    if (search.server) {
      require("server = {}", bind(as_bytes(*search.server)));
    }
    if (search.seen_by) {
      const std::string is_subject =
          search.own_captures ? "subject = " + bind(keep(search.seen_by->to_string())) : "FALSE";
      require("(shared = 1 OR (captured = 0 AND {}) OR (captured = 1 AND {}))",
              has_player(*search.seen_by), is_subject);
    }
  }

  const std::string& sql() const { return sql_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }

 private:
  template <class... Pieces>
  void require(fmt::format_string<Pieces...> condition, Pieces&&... pieces) {
    sql_ += " AND " + fmt::format(condition, std::forward<Pieces>(pieces)...);
  }

  /// Gives the parameter's name.
  std::string bind(Parameter parameter) {
    parameters_.push_back(parameter);
    return fmt::format("${}", parameters_.size());
  }

  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  std::string has_player(const Uuid& uuid) {
    return fmt::format("id IN (SELECT recording FROM recording_players WHERE uuid = {})",
                       bind(keep(uuid.to_string())));
  }

  void require_player(const std::string& player) {
    if (const std::optional<Uuid> uuid = Uuid::parse(player)) {
      require("{}", has_player(*uuid));
    } else {
      require("id IN (SELECT recording FROM recording_players WHERE folded_name = {})",
              bind(as_bytes(keep(in_lower_case(player)))));
    }
  }

  void require_scene(const Search& search) {
    require("EXISTS (SELECT 1 FROM recording_scenes WHERE recording = id");
    if (search.world) {
      require("world = {}", bind(as_bytes(*search.world)));
    }
    if (search.place) {
      for (const auto& [name, axis] : {std::pair{'x', &BlockPos::x}, std::pair{'y', &BlockPos::y},
                                       std::pair{'z', &BlockPos::z}}) {
        const auto [low, high] = std::minmax(search.place->from.*axis, search.place->to.*axis);
        require("high_{} >= {}", name, bind(low));
        require("low_{} <= {}", name, bind(high));
      }
    }
    sql_ += ')';
  }

  std::string sql_ = "TRUE";
  std::vector<Parameter> parameters_;
  std::list<std::string> texts_;
};

Entry read_entry(const Row& row) {
  auto cell = row.begin();
  const auto text = [&] { return (cell++)->bytes; };
  const auto number = [&] { return (cell++)->number; };
  return {.id = text(),
          .server = text(),
          .label = text(),
          .kind = text(),
          .started = UtcTime{std::chrono::milliseconds{number()}},
          .ticks = number(),
          .tick_rate = static_cast<int>(std::clamp<std::int64_t>(number(), 1, max_tick_rate)),
          .size = static_cast<std::uint64_t>(number()),
          .digest = text(),
          .captured = number() != 0,
          .interrupted = number() != 0,
          .pinned = number() != 0,
          .shared = number() != 0};
}

}  // namespace

std::vector<Entry> select_entries(Transaction& transaction, const Search& search) {
  const Filter filter{search, transaction.dialect()};
  const std::string found =
      fmt::format("FROM recordings WHERE {} ORDER BY started DESC, id DESC LIMIT {}", filter.sql(),
                  std::min<std::size_t>(search.limit, std::numeric_limits<std::int32_t>::max()));

  std::map<std::string, std::vector<Entry::Player>> players;
  for (const Row& row :
       transaction.query(fmt::format(R"(SELECT recording, uuid, name FROM recording_players
                          WHERE recording IN (SELECT id {}) ORDER BY actor)",
                                     found),
                         filter.parameters())) {
    players[row[0].bytes].push_back({Uuid::parse(row[1].bytes).value_or(Uuid{}), row[2].bytes});
  }

  std::vector<Entry> entries;
  for (const Row& row : transaction.query(
           R"(SELECT id, server, label, kind, started, ticks, tick_rate, size, digest, captured,
                     interrupted, pinned, shared )" +
               found,
           filter.parameters())) {
    Entry& entry = entries.emplace_back(read_entry(row));
    entry.players = std::move(players[entry.id]);
  }
  return entries;
}

Parts select_parts(Transaction& transaction, const std::string& id) {
  Parts parts;
  for (const Row& row :
       transaction.query("SELECT bare FROM recording_files WHERE recording = $1", {id})) {
    parts.bare.assign(row[0].bytes.begin(), row[0].bytes.end());
  }
  for (const Row& row : transaction.query(
           R"(SELECT address, frame FROM recording_sections JOIN sections USING (address)
              WHERE recording = $1)",
           {id})) {
    Sha1 address{};
    std::ranges::copy(ByteReader{as_bytes(row[0].bytes)}.raw(address.size()), address.begin());
    parts.sections.try_emplace(address, row[1].bytes.begin(), row[1].bytes.end());
  }
  return parts;
}

}  // namespace afterimage::catalog
