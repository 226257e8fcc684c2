#include "theatre/programme.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <afterimage/file.hpp>

#include "disk.hpp"
#include "labels.hpp"
#include "minecraft/outbound/setting.hpp"
#include "wording.hpp"

namespace afterimage::theatre {

Result<Show> make_show(std::string id, Replay replay) {
  const Scene& scene = replay.scenes().front();
  return minecraft::survey(replay, scene).map([&](const minecraft::Setting& setting) {
    return Show{std::move(id), replay, stage_anchor(scene, setting), labels_of(replay)};
  });
}

Result<Programme> load_programme(std::span<const std::filesystem::path> files) {
  Programme programme;
  for (const std::filesystem::path& file : files) {
    const std::string stem = boost::trim_copy(printable(file.stem().string()));
    std::string id = stem;
    const auto has_id = [&](const Show& show) { return boost::iequals(show.id, id); };
    for (int number = 2; id.empty() || std::ranges::any_of(programme, has_id); ++number) {
      id = fmt::format("{}-{}", stem, number);
    }

    Result<Show> show = load(file).and_then(
        [&](const Replay& replay) { return make_show(id, replay).map_error(naming(file)); });
    if (!show) {
      return fail(show.error());
    }
    programme.push_back(*std::move(show));
  }
  return programme;
}

}  // namespace afterimage::theatre
