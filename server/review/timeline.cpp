#include "review/timeline.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <variant>

namespace afterimage::review {
namespace {

bool is_on_timeline(std::string_view kind) {
  constexpr std::array shown{marks::attack,   marks::chat,           marks::death, marks::respawn,
                             marks::teleport, marks::totem,          marks::quit,  marks::explosion,
                             marks::blast,    marks::shield_disabled};
  return std::ranges::find(shown, kind) != shown.end() || !marks::is_built_in(kind);
}

}  // namespace

void TimelineWriter::mark(std::int64_t frame, const RecordedMark& mark, std::optional<Vec3> place) {
  if (!is_on_timeline(mark.kind)) {
    return;
  }
  ByteWriter& row = marks_.row_at(frame);
  row.text(mark.kind);
  write_actor(row, mark.actor);
  write_actor(row, mark.target);
  row.text(mark.text);
  row.varint(mark.numbers.size());
  for (const double number : mark.numbers) {
    row.fixed(number);
  }
  row.varint(place ? 1 : 0);
  if (place) {
    row.zigzag(to_centimetres(place->x));
    row.zigzag(to_centimetres(place->z));
  }
}

void TimelineWriter::health(std::int64_t frame, ActorIndex actor, float health) {
  plot(frame, actor, Plot::health, health);
}

void TimelineWriter::track(std::int64_t frame, std::optional<ActorIndex> owner,
                           std::string_view name, const Value<ActorIndex>& value) {
  if (name == tracks::ping || name == tracks::tps) {
    const auto* number = std::get_if<double>(&value);
    plot(frame, owner, name == tracks::ping ? Plot::ping : Plot::tps,
         number ? std::optional{*number} : std::nullopt);
  }
}

void TimelineWriter::remove(std::int64_t frame, ActorIndex actor) {
  for (const Plot ended : {Plot::health, Plot::ping, Plot::tps}) {
    plot(frame, actor, ended, std::nullopt);
    plotted_.erase({actor, ended});
  }
}

void TimelineWriter::finish() {
  marks_.flush();
  plots_.flush();
}

void TimelineWriter::plot(std::int64_t frame, std::optional<ActorIndex> owner, Plot plot,
                          std::optional<double> value) {
  if (std::exchange(plotted_[{owner, plot}], value) == value) {
    return;
  }
  ByteWriter& row = plots_.row_at(frame);
  write_actor(row, owner);
  row.varint(static_cast<std::uint64_t>(plot));
  row.fixed(value.value_or(std::numeric_limits<double>::quiet_NaN()));
}

}  // namespace afterimage::review
