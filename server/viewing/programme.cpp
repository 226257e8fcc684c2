#include "viewing/programme.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "labels.hpp"
#include "minecraft/outbound/setting.hpp"
#include "settings.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {

namespace {

Result<ShowPtr> show_of(const std::string& id, const Replay& replay, const std::string& warning) {
  const Scene& scene = replay.scenes().front();
  return minecraft::survey(replay, scene).map([&](const minecraft::Setting& setting) {
    return std::make_shared<const Show>(Show{id, replay, stage_anchor(scene, setting),
                                             BlockPos::containing(setting.subject),
                                             labels_of(replay), warning});
  });
}

}  // namespace

Result<ShowPtr> make_show(const std::string& id, const Replay& replay) {
  return show_of(id, replay, {});
}

Result<ShowPtr> make_show(const Fetched& fetched) {
  // One about its signature comes last, and matters most.
  const std::string warning = fetched.warnings.empty() ? "" : fetched.warnings.back();
  return show_of(fetched.entry.id, fetched.replay, warning);
}

Programme::Programme(const Settings& settings, Store* catalog)
    : catalog_{catalog}, staff_{settings.staff}, own_captures_{settings.own_captures} {}

Result<> Programme::add(std::string_view name, const Replay& replay) {
  const std::string stem = boost::trim_copy(printable(name));
  std::string id = stem;
  const auto has_id = [&](const ShowPtr& show) { return boost::iequals(show->id, id); };
  for (int number = 2; id.empty() || std::ranges::any_of(shows_, has_id); ++number) {
    id = fmt::format("{}-{}", stem, number);
  }
  return make_show(id, replay).map([this](ShowPtr show) { shows_.push_back(std::move(show)); });
}

ShowPtr Programme::running(const std::string& id) const {
  const auto found = running_.find(id);
  return found == running_.end() ? nullptr : found->second.lock();
}

ShowPtr Programme::put_on(ShowPtr show) {
  std::erase_if(running_, [](const auto& entry) { return entry.second.expired(); });
  return running_.try_emplace(show->id, show).first->second.lock();
}

bool Programme::is_staff(const Patron& patron) const {
  const auto is_theirs = [&](const std::string& who) { return Uuid::parse(who) == patron.uuid; };
  return appointed_.contains(patron.uuid) || appointed_.contains(patron.verified) ||
         is_listed(staff_, patron.verified, patron.name) || std::ranges::any_of(staff_, is_theirs);
}

Search Programme::search_as(const Patron& patron) const {
  return is_staff(patron) ? Search{}
                          : Search{.seen_by = patron.uuid, .own_captures = own_captures_};
}

Viewer* Programme::viewer(Uuid player) const {
  // Somebody who logs in again is here twice for a moment, and it is the newer who stays.
  const auto newest_first = std::views::reverse(present_);
  const auto found = std::ranges::find_if(newest_first, [&](const Viewer* viewer) {
    return viewer->patron().uuid == player || viewer->patron().verified == player;
  });
  return found == newest_first.end() ? nullptr : *found;
}

Viewer* Programme::viewer_named(std::string_view name) const {
  const auto newest_first = std::views::reverse(present_);
  const auto found = std::ranges::find_if(newest_first, [&](const Viewer* viewer) {
    return boost::iequals(viewer->patron().name, name);
  });
  return found == newest_first.end() ? nullptr : *found;
}

void Programme::tick() {
  std::ranges::for_each(present_, &Viewer::tick);
  for (const Viewer* viewer : present_) {
    if (auto performance = viewer->performance();
        performance && performance->viewers().front() == viewer) {
      playing_.push_back(std::move(performance));
    }
  }
  std::ranges::for_each(playing_, &Performance::tick);
  playing_.clear();
}

std::size_t Programme::watching() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      present_, [](const Viewer* viewer) { return viewer->show() != nullptr; }));
}

std::vector<std::string> Programme::names_present() const {
  std::vector<std::string> names;
  names.reserve(present_.size());
  for (const Viewer* viewer : present_) {
    names.push_back(viewer->patron().name);
  }
  return names;
}

}  // namespace afterimage::viewing
