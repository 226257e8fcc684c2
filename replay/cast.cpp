#include "cast.hpp"

#include <algorithm>
#include <utility>

namespace afterimage {

using Body = FeedState::Body;

bool Cast::admit(const Body& body, bool followed) {
  const Uuid& uuid = body.actor->uuid;
  if (members_.size() >= room_ && !members_.contains(uuid)) {
    turned_away_.insert(uuid);
    tape_->dropped().actors = turned_away_.size();
    return false;
  }
  Member& member = members_[uuid];
  member.index = tape_->cast(*body.actor);
  member.followed = followed;
  return true;
}

void Cast::admit_arrivals() {
  std::ranges::sort(arrivals_, {}, [](const Body* body) { return body->id.generation; });
  for (const Body* body : arrivals_) {
    admit(*body, false);
  }
}

void Cast::write(WorldId world) {
  if (std::exchange(world_, world) != world) {
    tape_->clear_tracks(std::nullopt);
  }
  copy(feed_->land(world).tracks, std::nullopt);

  seated_.resize(feed_->bodies.size());
  for (auto& [uuid, member] : members_) {
    const Body* body = body_of(uuid, member);
    if (body == nullptr || body->leaving) {
      tape_->hide(member.index);
      tape_->clear_tracks(member.index);
      continue;
    }
    seated_[body->id.slot] = member.id = body->id;
    if (body->revised || !member.in_step) {
      tape_->cast(*body->actor);
      member.in_step = copy(body->tracks, member.index);
    }
    if (body->is_there() && body->world == world) {
      tape_->place(member.index, body->sample);
    } else {
      tape_->hide(member.index);
    }
  }
}

bool Cast::copy(const Tracks& tracks, std::optional<ActorIndex> owner) {
  bool settled = true;
  for (const Tracks::Track& track : tracks) {
    const auto translate = [&]<class Held>(Held held) -> Value<ActorIndex> {
      if constexpr (std::same_as<Held, ActorId>) {
        settled = false;
        const std::optional<ActorIndex> index = index_of(held);
        return index ? *index : Value<ActorIndex>{};
      } else {
        return held;
      }
    };
    tape_->set(owner, track.name, std::visit(translate, track.value()));
  }
  return settled;
}

void Cast::release(WorldId world) {
  std::erase_if(members_, [&](const auto& entry) {
    const Body* body = body_of(entry.first, entry.second);
    const bool gone = body == nullptr || body->leaving || body->world != world;
    if (gone && !entry.second.followed) {
      tape_->clear_tracks(entry.second.index);
      if (body != nullptr) {
        seated_[body->id.slot] = {};
      }
      return true;
    }
    return false;
  });
}

std::optional<ActorIndex> Cast::index_of(std::optional<ActorId> id) const {
  const Body* body = id ? feed_->find(*id) : nullptr;
  const auto member = body ? members_.find(body->actor->uuid) : members_.end();
  return member == members_.end() ? std::nullopt : std::optional{member->second.index};
}

}  // namespace afterimage
