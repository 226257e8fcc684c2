#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include <afterimage/channel.hpp>

#include "limits.hpp"
#include "run_coding.hpp"
#include "segment.hpp"

namespace afterimage {
namespace {

using Column = SegmentColumn;

// No recorder writes more than these, and they bound what a few crafted bytes can allocate.
constexpr std::size_t max_marks = 16'384;
constexpr std::size_t max_records = 2 * max_records_a_tick;
constexpr std::size_t max_track_changes = 2 * (max_actors_at_once + 200) * max_tracks_an_owner;

/// Most numbers are small and whole. Those take a varint; the rest a zero, then all 64 bits.
void write_number(ByteWriter& out, double number) {
  if (number >= 0 && number < 0x1p31 && number == std::floor(number)) {
    out.varint(static_cast<std::uint64_t>(number) + 1);
  } else {
    out.varint(0);
    out.fixed(number);
  }
}

double read_number(ByteReader& in) {
  const std::uint64_t whole = in.varint();
  const double number = whole == 0 ? in.fixed<double>() : static_cast<double>(whole - 1);
  return in.require(std::isfinite(number)) ? number : 0;
}

void write_actor(ByteWriter& out, std::optional<ActorIndex> actor) {
  out.varint(actor ? static_cast<std::uint64_t>(*actor) + 1 : 0);
}

void write_ticks(ByteWriter& out, std::int64_t ticks) {
  out.varint(static_cast<std::uint64_t>(ticks));
}

void write_track(ByteWriter& out, const TrackChange& change, Tick first) {
  write_actor(out, change.key.owner);
  out.varint(static_cast<std::uint64_t>(change.key.name));
  write_ticks(out, change.tick - first);
  out.varint(change.value.index());
  std::visit(
      [&]<class Held>(Held held) {
        if constexpr (std::same_as<Held, double>) {
          write_number(out, held);
        } else if constexpr (std::is_enum_v<Held>) {
          out.varint(static_cast<std::uint64_t>(held));
        }
      },
      change.value);
}

void write_mark(SegmentWriter& out, const RecordedMark& mark, NameTable& names) {
  out[Column::marks].varint(static_cast<std::uint64_t>(names.id_of(mark.kind)));
  write_actor(out[Column::marks], mark.actor);
  write_actor(out[Column::marks], mark.target);

  ByteWriter& details = out[Column::mark_details];
  details.varint(mark.numbers.size() * 2 + (mark.place ? 1 : 0));
  if (mark.place) {
    for (const std::int64_t coordinate : to_millimetres(*mark.place, {})) {
      details.zigzag(coordinate);
    }
  }
  for (const double number : mark.numbers) {
    write_number(details, number);
  }
  details.text(mark.text);
}

void write_records(SegmentWriter& out, const RecordList<NameId>& records, Tick previous) {
  ByteWriter& labels = out[Column::records];
  labels.varint(records.size());
  for (const auto& record : records) {
    write_ticks(labels, record.tick - std::exchange(previous, record.tick));
    labels.varint(static_cast<std::uint64_t>(record.channel));
    labels.varint(static_cast<std::uint64_t>(record.role));
    labels.varint(record.type);
    labels.varint(record.size);
  }
  out[Column::record_bytes].raw(records.bytes());
}

class SegmentDecoder {
 public:
  SegmentDecoder(ByteView bytes, TickRange range, std::span<const std::string> names,
                 std::size_t actor_count)
      : in_{bytes}, segment_{.range = range}, names_{names}, actor_count_{actor_count} {}

  Result<Segment> decode() && {
    for (std::size_t n = in_[Column::runs].count(); n > 0 && in_.ok(); --n) {
      read_run();
    }
    for (std::size_t n = in_[Column::tracks].at_most(max_track_changes); n > 0 && in_.ok(); --n) {
      read_track(in_[Column::tracks]);
    }
    for (std::size_t n = in_[Column::mark_times].at_most(max_marks); n > 0 && in_.ok(); --n) {
      read_mark();
    }
    read_records(in_[Column::records]);
    if (!in_.done()) {
      return fail(Errc::corrupt, "the segment at tick " +
                                     std::to_string(segment_.range.first.count) + " is malformed");
    }
    return std::move(segment_);
  }

 private:
  /// A tick of this segment, counted from `from`.
  Tick read_tick(ByteReader& in, Tick from) const {
    const auto most = static_cast<std::size_t>(segment_.range.last() - from);
    return from + static_cast<std::int64_t>(in.at_most(most));
  }

  std::optional<ActorIndex> read_actor(ByteReader& in) const {
    const std::size_t number = in.at_most(actor_count_);
    return number == 0 ? std::nullopt : std::optional{static_cast<ActorIndex>(number - 1)};
  }

  void read_run() {
    ByteReader& in = in_[Column::runs];
    Run run{.actor = read_id<ActorIndex>(in, actor_count_), .offset = segment_.frames.size()};
    run.range.first = read_tick(in, segment_.range.first);
    run.range.ticks = read_tick(in, run.range.first) - run.range.first + 1;
    run.look_steps = static_cast<int>(in.at_most(max_look_steps));

    const std::size_t end = run.offset + static_cast<std::size_t>(run.range.ticks);
    const bool in_order = segment_.runs.empty() ||
                          std::pair{segment_.runs.back().actor, segment_.runs.back().range.last()} <
                              std::pair{run.actor, run.range.first};
    if (in.require(in_order && run.look_steps >= min_look_steps && end <= Segment::max_frames)) {
      segment_.frames.resize(end);
      decode_run(std::span{segment_.frames}.subspan(run.offset), run.look_steps, in_);
      segment_.runs.push_back(run);
    }
  }

  StoredValue read_value(ByteReader& in) const {
    switch (in.at_most(std::variant_size_v<StoredValue> - 1)) {
      case 1:
        return read_number(in);
      case 2:
        return read_id<NameId>(in, names_.size());
      case 3:
        return read_id<ActorIndex>(in, actor_count_);
      default:
        return {};
    }
  }

  void read_track(ByteReader& in) {
    const TrackChange change{.key = {read_actor(in), read_id<NameId>(in, names_.size())},
                             .tick = read_tick(in, segment_.range.first),
                             .value = read_value(in)};
    const auto order = [](const TrackChange& c) { return std::tie(c.key, c.tick); };
    in.require(segment_.tracks.empty() || order(segment_.tracks.back()) < order(change));
    segment_.tracks.push_back(change);
  }

  void read_mark() {
    RecordedMark mark;
    mark.tick =
        read_tick(in_[Column::mark_times],
                  segment_.marks.empty() ? segment_.range.first : segment_.marks.back().tick);
    if (const auto kind = read_id<std::size_t>(in_[Column::marks], names_.size());
        in_[Column::marks].ok()) {
      mark.kind = names_[kind];
    }
    mark.actor = read_actor(in_[Column::marks]);
    mark.target = read_actor(in_[Column::marks]);

    ByteReader& details = in_[Column::mark_details];
    const std::size_t shape = details.at_most(max_mark_numbers * 2 + 1);
    if (shape % 2 == 1) {
      Millimetres place{};
      for (std::int64_t& coordinate : place) {
        coordinate = read_within(details, max_millimetres);
      }
      mark.place = to_point(place, {});
    }
    mark.numbers.resize(shape / 2);
    for (double& number : mark.numbers) {
      number = read_number(details);
    }
    mark.text = as_text(details.raw(details.at_most(max_text_size)));
    segment_.marks.push_back(std::move(mark));
  }

  void read_records(ByteReader& in) {
    RecordLabel<NameId> label{.tick = segment_.range.first};
    for (std::size_t n = in.at_most(max_records); n > 0 && in_.ok(); --n) {
      label.tick = read_tick(in, label.tick);
      label.channel = read_id<NameId>(in, names_.size());
      label.role = static_cast<RecordRole>(in.at_most(static_cast<std::size_t>(RecordRole::state)));
      label.type =
          static_cast<std::uint32_t>(in.at_most(std::numeric_limits<std::uint32_t>::max()));
      const std::size_t size = in.at_most(Channel::max_record_size);
      in.require(label.role != RecordRole::checksum || size == sizeof(std::uint64_t));
      segment_.records.add(label, in_[Column::record_bytes].raw(size));
    }
  }

  SegmentReader in_;
  Segment segment_;
  std::span<const std::string> names_;
  std::size_t actor_count_;
};

}  // namespace

Bytes encode(const Segment& segment, NameTable& names) {
  SegmentWriter out;
  const Tick first = segment.range.first;

  out[Column::runs].varint(segment.runs.size());
  for (const Run& run : segment.runs) {
    out[Column::runs].varint(static_cast<std::uint64_t>(run.actor));
    write_ticks(out[Column::runs], run.range.first - first);
    write_ticks(out[Column::runs], run.range.ticks - 1);
    out[Column::runs].varint(static_cast<std::uint64_t>(run.look_steps));
    const auto length = static_cast<std::size_t>(run.range.ticks);
    encode_run(std::span{segment.frames}.subspan(run.offset, length), run.look_steps, out);
  }

  out[Column::tracks].varint(segment.tracks.size());
  for (const TrackChange& change : segment.tracks) {
    write_track(out[Column::tracks], change, first);
  }

  out[Column::mark_times].varint(segment.marks.size());
  Tick previous = first;
  for (const RecordedMark& mark : segment.marks) {
    write_ticks(out[Column::mark_times], mark.tick - std::exchange(previous, mark.tick));
    write_mark(out, mark, names);
  }
  write_records(out, segment.records, first);
  return out.join();
}

Result<Segment> decode_segment(ByteView bytes, TickRange range, std::span<const std::string> names,
                               std::size_t actor_count) {
  return SegmentDecoder{bytes, range, names, actor_count}.decode();
}

}  // namespace afterimage
