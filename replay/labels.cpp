#include "labels.hpp"

#include <unordered_map>
#include <utility>

namespace afterimage {

std::vector<std::string> labels_of(const Replay& replay) {
  std::vector<std::string> labels;
  std::unordered_map<std::string, int> uses;
  for (const Actor& actor : replay.actors()) {
    std::string stem =
        actor.name.empty() ? actor.kind.substr(actor.kind.find(':') + 1) : actor.name;
    if (stem.empty()) {
      stem = "actor";
    }
    std::string label = stem;
    while (!uses.try_emplace(label, 1).second) {
      label = stem + "#" + std::to_string(++uses[stem]);
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

}  // namespace afterimage
