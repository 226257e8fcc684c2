#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/black_box.hpp>
#include <afterimage/feed.hpp>
#include <afterimage/store.hpp>

#include "settings.hpp"
#include "vitals.hpp"

namespace afterimage {

namespace minecraft {
class Realm;
}

/// One game server's feed and black box, and the way from there to the catalog. Whoever writes the
/// feed commits it, and calls `tick`.
class Studio {
 public:
  using OnSaved = std::function<void(const Result<Receipt>& receipt)>;

  /// All three must outlive it.
  Studio(const Settings& settings, Store& store, Vitals& vitals, int tick_rate = 20);
  Studio(const Studio&) = delete;
  Studio& operator=(const Studio&) = delete;
  ~Studio();

  Feed& feed() { return feed_; }

  /// From here on, a capture of an actor holds only what the realm says that they were shown.
  void witness(std::shared_ptr<const minecraft::Realm> realm) { realm_ = std::move(realm); }

  /// For as long as it lives, `call` runs in `prepare_tick`, which comes just before each commit.
  void before_each_tick(std::weak_ptr<std::function<void()>> call);
  void prepare_tick();

  /// Call it before a player is first in the feed. It hides those whom the settings name. One
  /// who is not `first_hand` may be a statue, and does not take the name of one who was.
  void meet(Uuid player, std::string_view name, bool first_hand = true);
  /// Takes a name that it has met lately, in any case, or any UUID.
  std::optional<Uuid> player_named(std::string_view name) const;

  /// Once the capture is on a disk or has failed, `on_saved` runs in `tick`. If this call fails, it
  /// never runs. Ask for a player by UUID: then the header names them, and `witness` applies.
  Result<> capture(const Subject& subject, CaptureOptions options, OnSaved on_saved = {});

  /// Every 50 ms.
  void tick();
  /// Cuts the waiting captures short. Tick on until it is `idle`.
  void flush() { box_.flush(); }
  bool idle() const { return awaited_ == 0 && saving_.empty(); }

 private:
  struct Saving {
    Store::Future<Receipt> receipt;
    OnSaved on_saved;
  };

  struct Acquaintance {
    Uuid uuid;
    std::uint64_t met = 0;
    bool first_hand = false;
  };

  void report(std::uint64_t ring_bytes, std::uint64_t ground_bytes);

  const Settings* settings_;
  Store* store_;
  Vitals* vitals_;
  Feed feed_;
  BlackBox box_;
  std::shared_ptr<const minecraft::Realm> realm_;
  std::vector<std::weak_ptr<std::function<void()>>> before_tick_;

  std::map<std::string, Acquaintance> players_;  // By name, in lower case.
  std::uint64_t meetings_ = 0;
  std::size_t awaited_ = 0;  // Captures that the box has yet to hand over.
  std::list<Saving> saving_;
  std::uint64_t ring_bytes_ = 0;  // This studio's part of the vitals.
  std::uint64_t ground_bytes_ = 0;
};

}  // namespace afterimage
