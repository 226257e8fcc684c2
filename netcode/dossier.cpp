#include "dossier.hpp"

#include <utility>

#include "blend.hpp"

namespace afterimage::netcode {

void Dossier::see(Tick tick, const FeedState::Body& body, bool teleported,
                  const ReplicatorOptions& options) {
  const bool arrived = !now_.who || now_.who->id != body.id;
  if (arrived || (body.revised && now_.who->kind != body.actor->kind)) {
    begin_again(
        std::make_shared<const Identity>(Identity{body.id, body.actor->kind, options.look_steps}));
  }
  const Frame frame = to_frame(body.sample, {}, options.look_steps);
  const bool leapt = arrived || teleported || body.world != world_ ||
                     is_leap(position_, body.sample.position, tick - now_.tick, options.max_step);

  now_.still = !leapt && frame == now_.frame;
  if (now_.still) {
    for (Sighting& sighting : sent_) {
      if (sighting.held == now_.tick) {
        sighting.held = tick;
      }
    }
  }
  now_.tick = now_.held = tick;
  now_.frame = frame;
  now_.leapt = leapt ? tick : now_.leapt;
  position_ = body.sample.position;
  world_ = body.world;
}

void Dossier::lose(Tick tick) {
  if (now_.who) {
    begin_again(nullptr);
  }
  now_ = {.tick = tick};
}

void Dossier::begin_again(std::shared_ptr<const Identity> who) {
  now_.who = std::move(who);
  sent_.clear();
  has_baseline_ = false;
}

Outgoing Dossier::update() const {
  return {slot_, &now_, has_baseline_ ? &sent_.front() : nullptr};
}

void Dossier::sent() {
  if (sent_.size() == baseline_reach) {
    sent_.erase(sent_.begin());
    has_baseline_ = false;
  }
  sent_.push_back(now_);
  ever_sent_ = true;
}

void Dossier::acknowledge(const Acknowledgement& acknowledgement) {
  for (auto sighting = sent_.end(); sighting != sent_.begin();) {
    if (acknowledgement.has((--sighting)->tick)) {
      sent_.erase(sent_.begin(), sighting);
      has_baseline_ = true;
      return;
    }
  }
}

bool Dossier::settled() const {
  if (!now_.who) {
    return has_baseline_ || !ever_sent_;
  }
  return has_baseline_ && sent_.front().still && sent_.front().held == now_.tick;
}

}  // namespace afterimage::netcode
