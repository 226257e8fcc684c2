#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/replicator.hpp>

#include "feed_state.hpp"
#include "snapshot_coding.hpp"

namespace afterimage::netcode {

/// What is in one slot of the feed, and what one client has been told of it.
class Dossier {
 public:
  explicit Dossier(std::uint32_t slot) : slot_{slot} {}

  std::uint32_t slot() const { return slot_; }

  /// Each commit calls one of these two.
  void see(Tick tick, const FeedState::Body& body, bool teleported,
           const ReplicatorOptions& options);
  void lose(Tick tick);

  /// The present, against the last acknowledged sighting. It lasts until the next change.
  Outgoing update() const;
  /// That update has gone out.
  void sent();
  void acknowledge(const Acknowledgement& acknowledgement);

  /// The client is sure to have the present right, without another word.
  bool settled() const;
  /// And the present is that nobody is there.
  bool closed() const { return !now_.who && settled(); }
  /// The client has had nothing since somebody came or went.
  bool is_news() const { return sent_.empty(); }

 private:
  void begin_again(std::shared_ptr<const Identity> who);

  std::uint32_t slot_;
  Sighting now_;
  Vec3 position_;
  WorldId world_{};
  std::vector<Sighting> sent_;  // Since `who` last changed, oldest first.
  bool has_baseline_ = false;   // The first of those was acknowledged.
  bool ever_sent_ = false;
};

}  // namespace afterimage::netcode
