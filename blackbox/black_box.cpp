#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <afterimage/black_box.hpp>

#include "limits.hpp"
#include "ring.hpp"
#include "take.hpp"

namespace afterimage {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr BlackBoxOptions least{10s, 8, 0, 0, 0, mebibyte, 0};
constexpr BlackBoxOptions most{300s, 96, 96, 2000, 20'000, 1024 * mebibyte, 1024 * mebibyte};
constexpr std::chrono::seconds max_after = 60s;
constexpr std::size_t max_waiting = 1024;

void raise(BlackBoxOptions& settings, const BlackBoxOptions& request) {
  const auto each = [&](auto... setting) {
    ((settings.*setting = std::clamp(request.*setting, settings.*setting, most.*setting)), ...);
  };
  using Options = BlackBoxOptions;
  each(&Options::window, &Options::radius, &Options::vertical_margin, &Options::max_chunks,
       &Options::max_entities, &Options::max_bytes, &Options::max_ground_bytes);
}

Result<> check(const CaptureOptions& options) {
  if (options.before && *options.before <= 0s) {
    return fail(Errc::invalid, "the window is empty: a capture must go back at least a second");
  }
  if (options.after < 0s || options.after > max_after) {
    return fail(Errc::limit, "a capture may go on for 0 to 60 seconds after");
  }
  if (options.radius && (*options.radius < least.radius || *options.radius > most.radius)) {
    return fail(Errc::limit, "a capture's radius is 8 to 96 blocks");
  }
  return check(options.header);
}

}  // namespace

struct BlackBox::Share {
  Share(std::shared_ptr<Shared> shared, const BlackBoxOptions& request);
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share();

  std::shared_ptr<Shared> box;
  BlackBoxOptions options;
  std::set<Uuid> hidden;
};

/// A feed's one box: its ring, its callers, and the captures that they are waiting for.
class BlackBox::Shared final : public FeedReader {
 public:
  static std::shared_ptr<Shared> of(FeedState& feed) {
    for (const std::weak_ptr<FeedReader>& reader : feed.readers) {
      if (auto box = std::dynamic_pointer_cast<Shared>(reader.lock())) {
        return box;
      }
    }
    auto box = std::make_shared<Shared>(feed);
    feed.readers.emplace_back(box);
    feed.channels.tune_in_to_all();
    return box;
  }

  explicit Shared(const FeedState& feed) : feed_{&feed}, ring_{std::in_place, feed} {}

  /// Absent once the feed is gone.
  const std::optional<Ring>& ring() const { return ring_; }

  void join(const Share& share) {
    shares_.push_back(&share);
    configure();
  }

  void leave(const Share& share) {
    std::erase(shares_, &share);
    std::erase_if(waiting_, [&](const Request& request) { return request.caller == &share; });
    configure();
  }

  void configure() {
    BlackBoxOptions settings = least;
    std::set<Uuid> hidden;
    for (const Share* share : shares_) {
      raise(settings, share->options);
      hidden.insert(share->hidden.begin(), share->hidden.end());
    }
    if (ring_) {
      ring_->configure(settings, std::move(hidden));
    }
  }

  Result<> request(const Share& caller, const Subject& subject, CaptureOptions options,
                   std::function<void(Snapshot)> on_ready) {
    if (!ring_ || !on_ready) {
      return fail(Errc::invalid, ring_ ? "a capture needs a callback" : "the feed is gone");
    }
    if (waiting_.size() == max_waiting) {
      return fail(Errc::limit, "1024 captures are already waiting");
    }
    return check(options)
        .and_then([&] { return std::visit([&](auto what) { return resolve(what); }, subject); })
        .map([&](const Resolved& resolved) {
          waiting_.push_back({&caller, resolved, std::move(options), std::move(on_ready)});
        });
  }

  void flush(const Share* caller) {
    for (Request& request : waiting_) {
      request.ready = request.ready || request.caller == caller;
    }
    after_tick();
  }

  void read_tick(Tick tick) override {
    Tick needed = tick;
    for (Request& request : waiting_) {
      request.asked = request.asked.value_or(tick);
      request.ready = tick - *request.asked >= request.options.after.count() * feed_->tick_rate;
      needed = std::min(needed, *request.asked);
    }
    ring_->turn(tick, needed);
  }

  // One at a time, since a callback may ask for more, or end any caller's share.
  void after_tick() override {
    std::shared_ptr<const History> history;
    while (ring_) {
      const auto ready = std::ranges::find(waiting_, true, &Request::ready);
      if (ready == waiting_.end()) {
        return;
      }
      Request request = std::move(*ready);
      waiting_.erase(ready);
      history = history ? history : ring_->history();
      request.on_ready(Snapshot{std::make_shared<const SnapshotState>(SnapshotState{
          history, request.subject, std::move(request.options), ring_->settings(),
          request.asked.value_or(feed_->last_tick.value_or(Tick{})), ring_->hidden()})});
    }
  }

  void feed_destroyed() override {
    ring_.reset();
    waiting_.clear();
  }

  bool keeps(std::string_view /*channel*/) const override { return true; }

 private:
  using Resolved = std::variant<Uuid, Anchor>;

  struct Request {
    const Share* caller;
    Resolved subject;
    CaptureOptions options;
    std::function<void(Snapshot)> on_ready;
    std::optional<Tick> asked;  // Known once that tick is committed.
    bool ready = false;
  };

  static Result<Resolved> resolve(Uuid uuid) { return uuid; }

  Result<Resolved> resolve(Anchor place) const {
    return check(*feed_, place).map([&] { return Resolved{place}; });
  }

  Result<Resolved> resolve(ActorId id) const {
    if (const FeedState::Body* body = feed_->find(id)) {
      return body->actor->uuid;
    }
    return fail(Errc::invalid, "that actor is not in the feed; ask by UUID for one who has left");
  }

  const FeedState* feed_;
  std::optional<Ring> ring_;
  std::vector<const Share*> shares_;
  std::vector<Request> waiting_;
};

BlackBox::Share::Share(std::shared_ptr<Shared> shared, const BlackBoxOptions& request)
    : box{std::move(shared)}, options{request} {
  box->join(*this);
}

BlackBox::Share::~Share() {
  box->leave(*this);
}

BlackBox::BlackBox(Feed& feed, const BlackBoxOptions& options)
    : share_{std::make_unique<Share>(Shared::of(FeedState::of(feed)), options)} {}

BlackBox::BlackBox(BlackBox&&) noexcept = default;
BlackBox& BlackBox::operator=(BlackBox&&) noexcept = default;
BlackBox::~BlackBox() = default;

void BlackBox::hide(Uuid who) {
  if (share_->hidden.insert(who).second) {
    share_->box->configure();
  }
}

void BlackBox::show(Uuid who) {
  if (share_->hidden.erase(who) > 0) {
    share_->box->configure();
  }
}

Result<> BlackBox::capture(const Subject& subject, CaptureOptions options,
                           std::function<void(Snapshot)> on_ready) {
  if (!options.now) {
    options.now = std::chrono::floor<UtcTime::duration>(std::chrono::system_clock::now());
  }
  return share_->box->request(*share_, subject, std::move(options), std::move(on_ready));
}

void BlackBox::flush() {
  const std::shared_ptr<Shared> box = share_->box;  // A callback may destroy this share.
  box->flush(share_.get());
}

BlackBoxOptions BlackBox::options() const {
  const std::optional<Ring>& ring = share_->box->ring();
  return ring ? ring->settings() : least;
}

std::weak_ptr<const std::optional<Ring>> BlackBox::ring() const {
  return std::shared_ptr<const std::optional<Ring>>{share_->box, &share_->box->ring()};
}

BlackBoxUsage BlackBox::usage() const {
  const std::optional<Ring>& ring = share_->box->ring();
  return ring ? ring->usage() : BlackBoxUsage{};
}

}  // namespace afterimage
