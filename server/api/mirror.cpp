#include "api/mirror.hpp"

#include <vector>

#include "api/values.hpp"
#include "limits.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_residents = 65'536;
constexpr std::size_t max_departures = 20'000;
constexpr std::size_t max_ground_size = std::size_t{1} << 30;
constexpr std::size_t max_block_names = 100'000;

}  // namespace

Outcome<> Mirror::write(const plugin::Section& section, WorldId world) {
  const Result<SectionPtr> cube = read(section);
  if (!cube) {
    return refuse(cube.error());
  }
  const SectionPos at{section.at().x(), section.at().y(), section.at().z()};
  const auto old = section_sizes_.find({world, at});
  const bool is_loaded = old != section_sizes_.end();
  const std::size_t old_size = is_loaded ? old->second : 0;
  const std::size_t others = ground_size_ - old_size;

  if (*cube) {
    const std::size_t size = (*cube)->memory();
    if (others + size > max_ground_size) {
      return refuse(Failure::LIMIT, "a feed has room for 1 GiB of ground: unload some");
    }
    if (former_ground_size_ + old_size > max_ground_size) {
      return refuse(Failure::LIMIT, "1 GiB of former ground is waiting for a push that has a tick");
    }
    ground_size_ = others + size;
    section_sizes_[{world, at}] = size;
    studio_->feed().load(at, *cube, world);
  } else if (is_loaded) {
    ground_size_ = others;
    section_sizes_.erase(old);
    studio_->feed().unload(at, world);
  }
  former_ground_size_ += old_size;
  return {};
}

Outcome<> Mirror::write(const plugin::BlockChange& change, WorldId world) {
  const BlockPos at = read(change.at());
  if (const Result<> sound = check_block(at, change.became(), change.was()); !sound) {
    return refuse(sound.error());
  }
  for (const std::string* name : {&change.became(), &change.was()}) {
    if (block_names_.size() == max_block_names && !block_names_.contains(*name)) {
      return refuse(Failure::LIMIT, "a feed has room for 100000 different block states");
    }
    block_names_.insert(*name);
  }
  studio_->feed().block(at, change.became(), change.was(), world);
  return {};
}

Outcome<> Mirror::write(const plugin::Body& body, WorldId world, Game::Member from) {
  const Result<Uuid> uuid = read_uuid(body.uuid());
  if (!uuid) {
    return refuse(uuid.error());
  }
  Outcome<> written;
  if (body.has_actor()) {
    const Result<Actor> actor = read(body.actor(), *uuid);
    written = actor ? describe(*actor, world, from) : refuse(actor.error());
  }
  if (written && body.has_sample()) {
    const Result<Sample> sample = read(body.sample());
    written = sample ? move(*uuid, *sample, world) : refuse(sample.error());
  }
  if (body.gone()) {
    remove(*uuid);
  }
  return written.map_error([&](Refusal refusal) {
    refusal.message = "actor " + uuid->to_string() + ": " + refusal.message;
    return refusal;
  });
}

Outcome<> Mirror::describe(const Actor& actor, WorldId world, Game::Member from) {
  const auto known = residents_.find(actor.uuid);
  if (known == residents_.end() && residents_.size() == max_residents) {
    return refuse(Failure::LIMIT, "a feed has room for 65536 actors");
  }
  if (actor.is_player()) {
    studio_->meet(actor.uuid, actor.name);
  }
  if (known != residents_.end()) {
    studio_->feed().describe(known->second.id, actor);
    known->second.owner = from;
    known->second.is_player = actor.is_player();
    return {};
  }
  // It is not there until it has a sound sample, but it is known: one bad tick must not lose it.
  const ActorId id = studio_->feed().add(actor, {.presence = Presence::dead}, world);
  residents_[actor.uuid] = {id, world, from, actor.is_player()};
  return {};
}

Outcome<> Mirror::move(Uuid uuid, const Sample& sample, WorldId world) {
  const auto known = residents_.find(uuid);
  if (known == residents_.end()) {
    return refuse(Failure::NOT_FOUND, "it has a sample, but has not been described");
  }
  Resident& resident = known->second;
  studio_->feed().update(resident.id, sample);
  if (std::exchange(resident.world, world) != world) {
    studio_->feed().transfer(resident.id, world);
  }
  return {};
}

void Mirror::remove(Uuid uuid) {
  const auto node = residents_.extract(uuid);
  if (!node) {
    return;
  }
  studio_->feed().remove(node.mapped().id);
  if (node.mapped().is_player) {
    if (departures_.size() == max_departures) {
      departures_.clear();
    }
    departures_[uuid] = net::Clock::now();
  }
}

void Mirror::forget(Game::Member member) {
  std::vector<Uuid> theirs;
  for (const auto& [uuid, resident] : residents_) {
    if (resident.owner == member) {
      theirs.push_back(uuid);
    }
  }
  for (const Uuid uuid : theirs) {
    remove(uuid);
  }
}

std::optional<net::Clock::time_point> Mirror::departure_of(Uuid player) const {
  const auto found = departures_.find(player);
  return found == departures_.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace afterimage::api
