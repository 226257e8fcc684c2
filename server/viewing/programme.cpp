#include "viewing/programme.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "labels.hpp"
#include "minecraft/outbound/setting.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

Result<ShowPtr> make_show(const std::string& id, const Replay& replay,
                          const std::string& warning = {}) {
  const Scene& scene = replay.scenes().front();
  return minecraft::survey(replay, scene).map([&](const minecraft::Setting& setting) {
    return std::make_shared<const Show>(
        Show{id, replay, stage_anchor(scene, setting), labels_of(replay), warning});
  });
}

}  // namespace

Result<> Programme::add(std::string_view name, const Replay& replay) {
  const std::string stem = boost::trim_copy(printable(name));
  std::string id = stem;
  const auto has_id = [&](const ShowPtr& show) { return boost::iequals(show->id, id); };
  for (int number = 2; id.empty() || std::ranges::any_of(shows_, has_id); ++number) {
    id = fmt::format("{}-{}", stem, number);
  }
  return make_show(id, replay).map([this](ShowPtr show) { shows_.push_back(std::move(show)); });
}

Search Programme::search_as(Uuid viewer) const {
  return {.seen_by = is_staff(viewer) ? std::nullopt : std::optional{viewer}};
}

ShowPtr Programme::running(const std::string& id) const {
  const auto found = running_.find(id);
  return found == running_.end() ? nullptr : found->second.lock();
}

Result<ShowPtr> Programme::run(const Fetched& fetched) {
  const std::string& id = fetched.entry.id;
  if (ShowPtr show = running(id)) {
    return show;
  }
  std::erase_if(running_, [](const auto& entry) { return entry.second.expired(); });
  // One about its signature comes last, and matters most.
  const std::string warning = fetched.warnings.empty() ? "" : fetched.warnings.back();
  return make_show(id, fetched.replay, warning).map([&](ShowPtr show) {
    running_[id] = show;
    return show;
  });
}

}  // namespace afterimage::viewing
