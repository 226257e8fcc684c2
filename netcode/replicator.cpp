#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <afterimage/replicator.hpp>

#include "blend.hpp"
#include "dossier.hpp"
#include "feed_state.hpp"
#include "geometry.hpp"
#include "limits.hpp"
#include "snapshot_coding.hpp"

namespace afterimage {
namespace {

/// Room for a head and any one update, but for its actor's kind.
constexpr std::size_t min_budget = 128;
constexpr double max_priority = 1000;

ReplicatorOptions within_range(ReplicatorOptions options) {
  options.far_interval = std::max(options.far_interval, 1);
  options.budget = std::max(options.budget, min_budget);
  options.look_steps = std::clamp(options.look_steps, min_look_steps, max_look_steps);
  options.max_step = std::max(options.max_step, 0.0);
  return options;
}

}  // namespace

class Replicator::State final : public FeedReader {
 public:
  State(const FeedState& feed, ActorId viewer, const ReplicatorOptions& options)
      : feed_{&feed}, viewer_{viewer}, options_{within_range(options)} {}

  void prioritise(ActorId actor, double priority) {
    priorities_[actor] = priority > 0 ? std::clamp(priority, 1 / max_priority, max_priority) : 0;
  }

  /// Merges the feed's bodies with the entries. Both are in order of slot.
  void read_tick(Tick tick) override {
    note_teleports();
    std::erase_if(priorities_, [this](const auto& pair) { return !feed_->find(pair.first); });
    const FeedState::Body* viewer = feed_->find(viewer_);

    auto known = entries_.begin();
    for (std::uint32_t slot = 0; slot < feed_->bodies.size(); ++slot) {
      const FeedState::Body& body = feed_->bodies[slot];
      const std::optional<Interest> interest = viewer ? interest_in(body, *viewer) : std::nullopt;
      if (known != entries_.end() && known->dossier.slot() == slot) {
        merged_.push_back(std::move(*known++));
      } else if (interest) {
        merged_.push_back({netcode::Dossier{slot}});
      } else {
        continue;
      }

      Entry& entry = merged_.back();
      if (interest) {
        entry.interest = *interest;
        entry.dossier.see(tick, body, std::ranges::binary_search(teleported_, body.id), options_);
      } else {
        entry.dossier.lose(tick);
      }
      if (entry.dossier.closed()) {
        merged_.pop_back();
      }
    }
    std::swap(entries_, merged_);
    merged_.clear();
    unsent_ = tick;
  }

  void after_tick() override {}

  void feed_destroyed() override {
    feed_ = nullptr;
    unsent_.reset();
  }

  ByteView snapshot() {
    packet_.clear();
    if (const std::optional<Tick> tick = std::exchange(unsent_, std::nullopt)) {
      netcode::SnapshotHead head{.tick = *tick, .baseline = acknowledged_.value_or(*tick)};
      gather_due();
      keep_to_budget(head);
      write(head);
      count(*tick);
    }
    return packet_.view();
  }

  Result<> acknowledge(ByteView bytes) {
    if (bytes.empty()) {
      return {};
    }
    ByteReader in{bytes};
    const netcode::Acknowledgement acknowledgement = netcode::read_acknowledgement(in);
    if (!in.done()) {
      return fail(Errc::invalid, "an acknowledgement is malformed");
    }
    if (!sent_ || acknowledgement.newest > sent_->last || acknowledgement.newest < sent_->first) {
      return fail(Errc::invalid, "an acknowledgement is of a snapshot that was never sent");
    }
    acknowledged_ = std::max(acknowledged_.value_or(sent_->first), acknowledgement.newest);
    for (Entry& entry : entries_) {
      entry.dossier.acknowledge(acknowledgement);
    }
    return {};
  }

  const Bandwidth& bandwidth() const { return bandwidth_; }

 private:
  struct Interest {
    double priority = 1;
    int interval = 1;  // It is due in one snapshot of so many.
  };

  struct Entry {
    netcode::Dossier dossier;
    Interest interest;
    double claim = 0;  // Grows for as long as it is due and not sent, so its turn must come.
  };

  struct Span {
    Tick first;
    Tick last;
  };

  void note_teleports() {
    teleported_.clear();
    for (const auto& [world, mark] : feed_->marks) {
      if (mark.actor && is_teleport(mark)) {
        teleported_.push_back(*mark.actor);
      }
    }
    std::ranges::sort(teleported_);
  }

  /// Absent if the client may not know of it.
  std::optional<Interest> interest_in(const FeedState::Body& body,
                                      const FeedState::Body& viewer) const {
    if (!body.is_there() || body.world != viewer.world || viewer.leaving) {
      return std::nullopt;
    }
    const double away = length(body.sample.position - viewer.sample.position);
    const auto set = priorities_.find(body.id);
    const double priority = set == priorities_.end() ? 1 : set->second;
    if (away <= options_.range && priority > 0) {
      return Interest{priority, away <= options_.full_rate_range ? 1 : options_.far_interval};
    }
    return std::nullopt;
  }

  void gather_due() {
    due_.clear();
    for (Entry& entry : entries_) {
      const auto& [priority, interval] = entry.interest;
      // By slot, so that the far ones do not all fall due together.
      const bool its_turn =
          (bandwidth_.snapshots + entry.dossier.slot()) % static_cast<std::uint64_t>(interval) == 0;
      if (entry.dossier.settled()) {
        entry.claim = 0;
      } else if (its_turn || entry.claim > 0 || entry.dossier.is_news()) {
        entry.claim += priority / interval;
        due_.push_back(&entry);
      }
    }
  }

  /// Keeps the strongest claims that fit, in order of slot.
  void keep_to_budget(netcode::SnapshotHead& head) {
    std::ranges::sort(due_, {}, [](const Entry* entry) {
      return std::pair{-entry->claim, entry->dossier.slot()};
    });
    head.updates = due_.size();
    netcode::write_head(packet_, head);

    // A trial, in which each update is as long as it could be.
    head.updates = 0;
    for (const Entry* entry : due_) {
      netcode::write_update(packet_, head, 0, entry->dossier.update());
      if (packet_.size() > options_.budget && head.updates > 0) {
        break;
      }
      ++head.updates;
    }
    packet_.clear();

    bandwidth_.deferred += due_.size() - head.updates;
    due_.resize(head.updates);
    std::ranges::sort(due_, {}, [](const Entry* entry) { return entry->dossier.slot(); });
  }

  void write(const netcode::SnapshotHead& head) {
    netcode::write_head(packet_, head);
    std::uint32_t next_slot = 0;
    for (Entry* entry : due_) {
      const netcode::Outgoing update = entry->dossier.update();
      netcode::write_update(packet_, head, next_slot, update);
      next_slot = update.slot + 1;
      bandwidth_.updates += update.sighting->who && !update.sighting->still ? 1U : 0U;
      entry->dossier.sent();
      entry->claim = 0;
    }
  }

  void count(Tick tick) {
    sent_ = {sent_ ? sent_->first : tick, tick};
    ++bandwidth_.snapshots;
    bandwidth_.bytes += packet_.size();
    bandwidth_.time = std::chrono::duration<double>{tick - sent_->first} / feed_->tick_rate;
  }

  const FeedState* feed_;
  ActorId viewer_;
  ReplicatorOptions options_;
  std::map<ActorId, double> priorities_;

  std::vector<Entry> entries_;  // In order of slot.
  std::optional<Tick> unsent_;
  std::optional<Span> sent_;
  std::optional<Tick> acknowledged_;
  Bandwidth bandwidth_;

  // Kept only for their memory.
  std::vector<Entry> merged_;
  std::vector<ActorId> teleported_;
  std::vector<Entry*> due_;
  ByteWriter packet_;
};

Replicator::Replicator(Feed& feed, ActorId viewer, const ReplicatorOptions& options)
    : state_{std::make_shared<State>(FeedState::of(feed), viewer, options)} {
  FeedState::of(feed).readers.emplace_back(state_);
}

void Replicator::prioritise(ActorId actor, double priority) {
  state_->prioritise(actor, priority);
}

std::span<const std::uint8_t> Replicator::snapshot() {
  return state_->snapshot();
}

Result<> Replicator::acknowledge(std::span<const std::uint8_t> bytes) {
  return state_->acknowledge(bytes);
}

const Bandwidth& Replicator::bandwidth() const {
  return state_->bandwidth();
}

}  // namespace afterimage
