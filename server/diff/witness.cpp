#include "diff/witness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace afterimage::diff {
namespace {

constexpr auto the_world = "the world";

void append(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : "; ").append(item);
}

}  // namespace

Result<> Witness::turn_to(Tick tick) {
  std::swap(before_, now_);
  return now_.compose(*replay_, {tick}, {});
}

const Sample* Witness::body(std::optional<ActorIndex> actor) const {
  const Picture::Body* found = actor ? now_.find(*actor) : nullptr;
  return found ? &found->sample : nullptr;
}

double Witness::look_step(ActorIndex actor) const {
  return 360.0 / now_.segment->run_at(actor, now_.playhead.tick)->look_steps;
}

std::optional<std::string> Witness::label(std::optional<ActorIndex> actor) const {
  std::string label = actor ? labels_[static_cast<std::size_t>(*actor)] : the_world;
  return label.empty() ? std::nullopt : std::optional{std::move(label)};
}

std::string Witness::in_words(const StoredValue& value) const {
  if (const auto* name = std::get_if<NameId>(&value)) {
    return fmt::format(R"("{}")", Reel::of(*replay_).name(*name));
  }
  const auto* actor = std::get_if<ActorIndex>(&value);
  return actor ? label(*actor).value_or("") : fmt::to_string(std::get<double>(value));
}

Facts Witness::tracks() const {
  Facts facts;
  for (const auto& [key, value] : now_.tracks) {
    if (const auto owner = label(key.owner); owner && !in_words(value).empty()) {
      facts[{*owner, std::string{Reel::of(*replay_).name(key.name)}}] = in_words(value);
    }
  }
  return facts;
}

std::string Witness::in_words(const RecordedMark& mark) const {
  std::string words = mark.kind;
  if (const auto target = mark.target ? label(mark.target) : std::nullopt) {
    words += " with " + *target;
  }
  if (mark.place) {
    const Vec3 at = now_.anchor.corner() + *mark.place;
    words += fmt::format(" at {:.3f},{:.3f},{:.3f}", at.x, at.y, at.z);
  }
  if (!mark.numbers.empty()) {
    words += fmt::format(" {}", mark.numbers);
  }
  return mark.text.empty() ? words : fmt::format(R"({} "{}")", words, mark.text);
}

Facts Witness::happenings() const {
  const Tick tick = now_.playhead.tick;
  Facts facts;
  for (const RecordedMark& mark : now_.segment->marks_in(tick, tick)) {
    if (const auto actor = label(mark.actor); actor && (mark.actor || label(mark.target))) {
      append(facts[{*actor, "marks"}], in_words(mark));
    }
  }
  const auto changes = now_.blocks->changes().first(now_.block_cursor);
  for (const LoggedChange& change : changes.subspan(now_.blocks->cursor_after(tick - 1))) {
    const BlockPos at = now_.anchor + change.at;
    facts[{the_world, fmt::format("the block at {},{},{}", at.x, at.y, at.z)}] =
        fmt::format("it became {}", Reel::of(*replay_).name(change.became));
  }
  return facts;
}

Facts Witness::records(const ChannelStarts& starts) const {
  const RecordList<NameId>& records = now_.segment->records;
  Facts facts;
  for (const auto& record : records.in(now_.playhead.tick, now_.playhead.tick)) {
    const std::string_view channel = Reel::of(*replay_).name(record.channel);
    const auto start = starts.find(channel);
    const bool is_checksum = record.role == RecordRole::checksum;
    if ((start != starts.end() && record.tick <= start->second) ||
        (!is_checksum && !is_event(record.role))) {
      continue;
    }
    const std::string bytes = fmt::format("{:02x}", fmt::join(records.bytes(record), ""));
    append(facts[{fmt::format("the channel {}", channel),
                  is_checksum ? "its checksum" : "its records"}],
           is_checksum
               ? bytes
               : fmt::format("type {}{}: {}", record.type,
                             record.role == RecordRole::cancelled ? ", cancelled" : "", bytes));
  }
  return facts;
}

}  // namespace afterimage::diff
