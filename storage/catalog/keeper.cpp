#include "catalog/keeper.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "catalog/id.hpp"
#include "disk.hpp"
#include "limits.hpp"
#include "server_name.hpp"

namespace afterimage::catalog {
namespace {

constexpr std::chrono::seconds sweep_interval{1};
constexpr std::chrono::minutes prune_interval{5};

/// Otherwise one forgotten URL would have SQLite take in what was waiting for PostgreSQL.
Result<> claim_folder(const Location& location) {
  const std::filesystem::path sign = location.data / "uses-postgresql";
  std::error_code ignored;
  const bool is_claimed = std::filesystem::exists(sign, ignored);
  if (location.database.empty() && is_claimed) {
    return fail(Errc::invalid,
                "this data folder was used with PostgreSQL: name that database, or remove " +
                    sign.string());
  }
  if (location.database.empty() || is_claimed) {
    return {};
  }
  return make_folder(location.data).and_then([&] {
    return NewFile::create(sign)
        .and_then([](NewFile&& file) { return file.commit(); })
        .map_error(naming(sign));
  });
}

StoreOptions with_listener(StoreOptions options) {
  if (!options.on_warning) {
    options.on_warning = [](std::string_view /*warning*/) {};
  }
  return options;
}

}  // namespace

Keeper::Keeper(StoreOptions options)
    : options_{with_listener(std::move(options))},
      catalog_{{options_.data, options_.database}},
      pending_{catalog_, options_.key, options_.on_warning} {}

Result<> Keeper::open() {
  return check(Header{.server = options_.server})
      .and_then([&] { return claim_folder(location()); })
      .and_then([&] {
        const Result<> connected = catalog_.connect();
        const bool is_away =
            !connected && connected.error().code == Errc::io && !options_.database.empty();
        return is_away ? Result<>{} : connected;
      })
      .and_then([&] { return make_folder(location().pending_folder()); });
}

Result<Receipt> Keeper::save(const Replay& replay) {
  return to_bytes(with_server(replay, options_.server), key()).and_then([&](const Bytes& file) {
    return keep(file);
  });
}

Result<Receipt> Keeper::keep(const Bytes& file) {
  return make_deposit(new_id(), file, key(), utc_now()).and_then([&](const Deposit& deposit) {
    const Result<> kept =
        note(catalog_.put(deposit)) ? Result<>{} : pending_.keep(deposit.entry.id, file);
    return kept.map([&] { return deposit.receipt; });
  });
}

void Keeper::sweep() {
  if (const Result<> connected = catalog_.connect(); !connected) {
    note(connected);
    return;
  }
  for (backlog_ = pending_.list(); !backlog_.empty();) {
    take_in_one();
  }
}

Keeper::Clock::time_point Keeper::tend() {
  const Clock::time_point now = Clock::now();
  if (backlog_.empty() && now >= next_sweep_) {
    next_sweep_ = now + sweep_interval;
    backlog_ = pending_.list();
    // A file that the database always chokes on must not always be first.
    std::ranges::shuffle(backlog_, std::random_device{});
  }
  if (!backlog_.empty()) {
    take_in_one();
  }

  const Retention& retention = options_.retention;
  if (now >= next_prune_ && (retention.max_age || retention.max_bytes)) {
    next_prune_ = now + prune_interval;
    if (const Result<Pruned> pruned = catalog_.prune(retention, utc_now()); !pruned) {
      options_.on_warning("cannot prune: " + pruned.error().message);
    }
  }
  return backlog_.empty() ? next_sweep_ : now;
}

Catalog& Keeper::catalog_with(const std::string& id) {
  if (is_id(id)) {
    backlog_.push_back(id);
    take_in_one();
    pending_.await_others(id);
  }
  return catalog_;
}

void Keeper::take_in_one() {
  const std::string id = std::move(backlog_.back());
  backlog_.pop_back();
  const Result<bool> taken = catalog_.connect().and_then([&] { return pending_.take_in(id); });
  if (!taken) {
    note(fail(taken.error()));
    backlog_.clear();
  } else if (*taken) {
    note({});
  }
}

bool Keeper::note(const Result<>& outcome) {
  if (!outcome && !failing_) {
    options_.on_warning("recordings will wait in the data folder until the database takes them: " +
                        outcome.error().message);
  }
  failing_ = !outcome;
  return outcome.has_value();
}

}  // namespace afterimage::catalog
