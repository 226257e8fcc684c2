#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/receiver.hpp>

#include "arrival_clock.hpp"
#include "limits.hpp"
#include "sightings.hpp"
#include "snapshot_coding.hpp"

namespace afterimage {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds longest_delay{5};

}  // namespace

class Receiver::State {
 public:
  State(int tick_rate, const ReceiverOptions& options)
      : tick_rate_{std::clamp(tick_rate, 1, max_tick_rate)},
        delay_{ticks_in(std::min<Seconds>(options.delay, longest_delay))},
        lookahead_{ticks_in(std::min<Seconds>(options.max_extrapolation, longest_delay))},
        window_{netcode::Acknowledgement::reach + std::llround(delay_)},
        max_actors_{options.max_actors},
        clock_{options.slew > 0 ? std::min(options.slew, 1.0) : 0, ticks_in(options.resync)} {}

  Result<> receive(ByteView snapshot) {
    ByteReader in{snapshot};
    const netcode::SnapshotHead head = netcode::read_head(in);
    if (in.ok() && arrived_ && (arrived_->has(head.tick) || head.tick < oldest_taken())) {
      return {};
    }
    return read(in, head).map([&] { take(head.tick); });
  }

  ByteView acknowledgement() const { return acknowledgement_.view(); }

  std::span<const Replica> advance(Seconds elapsed) {
    clock_.advance(ticks_in(elapsed));
    replicas_.clear();
    if (const std::optional<double> shown = time()) {
      for (auto& [slot, sightings] : slots_) {
        if (const std::optional<Replica> replica = sightings.show(*shown, lookahead_)) {
          replicas_.push_back(*replica);
        }
      }
    }
    return replicas_;
  }

  std::optional<double> time() const {
    return clock_.now() ? std::optional{*clock_.now() - delay_} : std::nullopt;
  }

 private:
  double ticks_in(Seconds time) const { return std::max(time.count(), 0.0) * tick_rate_; }
  Tick oldest_taken() const { return arrived_->newest - window_; }

  /// Into `updates_`.
  Result<> read(ByteReader& in, const netcode::SnapshotHead& head) {
    const netcode::FindBaseline find = [this](std::uint32_t slot, Tick tick) {
      const auto found = slots_.find(slot);
      return found == slots_.end() ? nullptr : found->second.find(tick);
    };
    updates_.clear();
    while (in.ok() && updates_.size() < head.updates) {
      const std::uint64_t next_slot =
          updates_.empty() ? 0 : updates_.back().slot + std::uint64_t{1};
      updates_.push_back(netcode::read_update(in, head, next_slot, find));
      if (in.ok() && updates_.back().slot >= max_actors_) {
        return fail(Errc::limit, "a snapshot is of a feed with more than " +
                                     std::to_string(max_actors_) + " actors");
      }
    }
    if (!in.done()) {
      return fail(Errc::invalid, "a snapshot is malformed, or was made for another receiver");
    }
    return {};
  }

  void take(Tick tick) {
    if (!arrived_ || tick > arrived_->newest) {
      clock_.heard(tick);
    }
    arrived_ = arrived_.value_or(netcode::Acknowledgement{tick});
    arrived_->add(tick);
    acknowledgement_.clear();
    netcode::write_acknowledgement(acknowledgement_, *arrived_);

    // Enough that the latest snapshot that is taken still finds the oldest baseline it may have.
    const std::size_t kept = netcode::baseline_reach + static_cast<std::size_t>(window_) + 1;
    for (netcode::Incoming& update : updates_) {
      netcode::Sightings& sightings = slots_[update.slot];
      sightings.add(std::move(update), kept);
    }
    // Only now can no late snapshot bring them back.
    std::erase_if(slots_,
                  [this](const auto& slot) { return slot.second.empty_before(oldest_taken()); });
  }

  int tick_rate_;
  double delay_;  // This and the next two are in ticks.
  double lookahead_;
  std::int64_t window_;  // How far behind the newest a snapshot is still taken.
  std::size_t max_actors_;
  netcode::ArrivalClock clock_;

  std::map<std::uint32_t, netcode::Sightings> slots_;
  std::optional<netcode::Acknowledgement> arrived_;
  ByteWriter acknowledgement_;
  std::vector<netcode::Incoming> updates_;
  std::vector<Replica> replicas_;
};

Receiver::Receiver(int tick_rate, const ReceiverOptions& options)
    : state_{std::make_unique<State>(tick_rate, options)} {}
Receiver::Receiver(Receiver&&) noexcept = default;
Receiver& Receiver::operator=(Receiver&&) noexcept = default;
Receiver::~Receiver() = default;

Result<> Receiver::receive(std::span<const std::uint8_t> snapshot) {
  return state_->receive(snapshot);
}

std::span<const std::uint8_t> Receiver::acknowledgement() const {
  return state_->acknowledgement();
}

std::span<const Replica> Receiver::advance(std::chrono::nanoseconds elapsed) {
  return state_->advance(elapsed);
}

std::optional<double> Receiver::time() const {
  return state_->time();
}

}  // namespace afterimage
