#include "diff/pairing.hpp"

#include <map>
#include <utility>

#include "labels.hpp"

namespace afterimage::diff {

std::vector<Pair> pair_actors(const Replay& first, const Replay& second) {
  std::vector<Pair> pairs;
  std::map<std::pair<Uuid, std::string>, std::size_t> by_identity;
  std::map<std::string, std::size_t> by_label;
  for (std::string& label : labels_of(first)) {
    const auto index = static_cast<ActorIndex>(pairs.size());
    by_identity[{first.actor(index).uuid, first.actor(index).name}] = pairs.size();
    by_label[label] = pairs.size();
    pairs.push_back({std::move(label), {index}});
  }

  const auto join = [&](const auto& places, const auto& key, ActorIndex index) {
    const auto place = places.find(key);
    const bool is_free = place != places.end() && !pairs[place->second].in[1];
    if (is_free) {
      pairs[place->second].in[1] = index;
    }
    return is_free;
  };
  std::vector<ActorIndex> strangers;
  for (std::size_t i = 0; i < second.actors().size(); ++i) {
    const auto index = static_cast<ActorIndex>(i);
    if (!join(by_identity, std::pair{second.actor(index).uuid, second.actor(index).name}, index)) {
      strangers.push_back(index);
    }
  }
  const std::vector<std::string> labels = labels_of(second);
  for (const ActorIndex index : strangers) {
    if (const std::string& label = labels[static_cast<std::size_t>(index)];
        !join(by_label, label, index)) {
      pairs.push_back({by_label.contains(label) ? label + " (another)" : label, {{{}, index}}});
    }
  }
  return pairs;
}

}  // namespace afterimage::diff
