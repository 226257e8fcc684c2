#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>

#include "review/document.hpp"

namespace afterimage::review {

/// Writes what the page shows of all the recording at once: marks for page/marks.mjs, and the
/// health, ping and TPS that page/plots.mjs reads.
class TimelineWriter {
 public:
  explicit TimelineWriter(Document& document)
      : marks_{document, "marks"}, plots_{document, "plots"} {}

  /// Leaves out the built-in kinds that the page has no use for.
  void mark(std::int64_t frame, const RecordedMark& mark, std::optional<Vec3> place);
  void health(std::int64_t frame, ActorIndex actor, float health);
  void track(std::int64_t frame, std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value);
  void remove(std::int64_t frame, ActorIndex actor);
  void finish();

 private:
  enum class Plot { health, ping, tps };

  void plot(std::int64_t frame, std::optional<ActorIndex> owner, Plot plot,
            std::optional<double> value);

  RowStream marks_;
  RowStream plots_;
  std::map<std::pair<std::optional<ActorIndex>, Plot>, std::optional<double>> plotted_;
};

}  // namespace afterimage::review
