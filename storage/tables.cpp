#include "tables.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "columns.hpp"
#include "header.pb.h"
#include "limits.hpp"

namespace afterimage {
namespace {

enum class Column { names, actors, scenes, ground, sections, totals, stretches, count };

/// No recorder writes more, and it bounds what a few crafted bytes can allocate.
constexpr std::size_t max_entries = max_table_size / 8;

constexpr std::array actor_texts{&Actor::kind,           &Actor::name, &Actor::skin,
                                 &Actor::skin_signature, &Actor::item, &Actor::block};
constexpr std::array dropped_counts{&Dropped::actors, &Dropped::block_changes, &Dropped::marks,
                                    &Dropped::sections};

template <std::size_t size>
void read_into(ByteReader& in, std::array<std::uint8_t, size>& bytes) {
  std::ranges::copy(in.raw(size), bytes.begin());
}

/// A count, then the entries. The list grows only as they prove to be there.
template <class Read>
auto read_list(ByteReader& in, std::size_t most, Read read) {
  std::vector<decltype(read(in))> list;
  for (std::size_t n = in.at_most(most); n > 0 && in.ok(); --n) {
    list.push_back(read(in));
  }
  return list;
}

void write_actor(ByteWriter& out, const Actor& actor) {
  out.raw(actor.uuid.bytes);
  for (const auto text : actor_texts) {
    out.text(actor.*text);
  }
  out.varint((actor.baby ? 1U : 0U) | (actor.first_hand ? 0U : 2U));
}

Actor read_actor(ByteReader& in) {
  Actor actor;
  read_into(in, actor.uuid.bytes);
  for (const auto text : actor_texts) {
    actor.*text = in.text();
  }
  const std::uint64_t flags = in.varint();
  actor.baby = (flags & 1) != 0;
  actor.first_hand = (flags & 2) == 0;
  in.require(check(actor).has_value());
  return actor;
}

void write_scene(ColumnWriter<Column>& columns, const Scene& scene) {
  ByteWriter& out = columns[Column::scenes];
  for (const std::int64_t number :
       {scene.first.count, scene.last.count, scene.anchor.x, scene.anchor.y, scene.anchor.z}) {
    out.zigzag(number);
  }
  out.text(scene.world.name);
  out.text(scene.world.dimension);

  ByteWriter& ground = columns[Column::ground];
  ground.varint(scene.ground.size());
  for (const auto& [at, section] : scene.ground) {
    for (const std::int64_t coordinate : {at.x, at.y, at.z}) {
      ground.zigzag(coordinate);
    }
    ground.varint(section);
  }
}

Scene read_scene(ColumnReader<Column>& columns, std::size_t section_count) {
  ByteReader& in = columns[Column::scenes];
  const auto tick = [&] { return Tick{read_within(in, max_tick + 1)}; };
  const auto coordinate = [&] { return read_within(in, max_coordinate); };
  Scene scene{.first = tick(),
              .last = tick(),
              .anchor = {coordinate(), coordinate(), coordinate()},
              .world = {std::string{in.text()}, std::string{in.text()}}};

  scene.ground = read_list(columns[Column::ground], max_ground_sections, [&](ByteReader& ground) {
    const auto along = [&] { return read_within(ground, max_coordinate / 16); };
    return Scene::Ground{{along(), along(), along()},
                         read_id<std::uint32_t>(ground, section_count)};
  });
  in.require(scene.first <= scene.last &&
             std::ranges::adjacent_find(scene.ground, std::ranges::greater_equal{},
                                        &Scene::Ground::at) == scene.ground.end());
  return scene;
}

/// Ticks count from `start`, which is that of the first scene.
void write_stretches(ByteWriter& out, const Census& census, Tick start) {
  for (const auto& [kind, count] : census.marks) {
    std::span<const TickRange> ranges;  // Another writer's file may list a kind that has none.
    if (const auto known = census.stretches.find(kind); known != census.stretches.end()) {
      ranges = known->second;
    }
    out.varint(ranges.size());
    Tick end = start;
    for (const auto [first, ticks] : ranges) {
      out.varint(static_cast<std::uint64_t>(first - std::exchange(end, first + ticks)));
      out.varint(static_cast<std::uint64_t>(ticks));
    }
  }
}

/// They must lie from `start` to `last`.
void read_stretches(ByteReader& in, Census& census, Tick start, Tick last) {
  std::size_t room = max_entries;
  for (const auto& [kind, count] : census.marks) {
    Tick end = start;
    const auto advance = [&] {
      const auto most = static_cast<std::size_t>(last + 1 - end);
      return end = end + static_cast<std::int64_t>(in.at_most(most));
    };
    for (std::size_t n = in.at_most(room); n > 0 && in.ok(); --n, --room) {
      const Tick first = advance();
      if (const Tick after = advance(); in.require(first < after)) {
        census.note(kind, {first, after - first});
      }
    }
  }
}

// `Tables` is `Contents` or `Update`, which have most of their columns in common.

template <class Tables>
void write_totals(ByteWriter& out, const Tables& contents) {
  for (const auto count : dropped_counts) {
    out.varint(contents.dropped.*count);
  }
  out.varint((contents.dropped.ending ? 1U : 0U) | (contents.dropped.interrupted ? 2U : 0U));
  for (const Counts* counts : {&contents.census.marks, &contents.census.channels}) {
    out.varint(counts->size());
    for (const auto& [name, count] : *counts) {
      out.text(name);
      out.varint(count);
    }
  }
}

template <class Tables>
void read_totals(ByteReader& in, Tables& contents, std::size_t name_count) {
  for (const auto count : dropped_counts) {
    contents.dropped.*count = in.varint();
  }
  const std::size_t flags = in.at_most(3);
  contents.dropped.ending = (flags & 1) != 0;
  contents.dropped.interrupted = (flags & 2) != 0;
  for (Counts* counts : {&contents.census.marks, &contents.census.channels}) {
    for (std::size_t n = in.at_most(name_count); n > 0 && in.ok(); --n) {
      const std::string name{in.text()};
      (*counts)[name] = in.varint();
    }
  }
}

template <class Tables>
void write_all_but_actors(ColumnWriter<Column>& out, const Tables& tables,
                          std::span<const SectionKey> sections) {
  out[Column::names].varint(tables.names.size());
  for (const std::string& name : tables.names) {
    out[Column::names].text(name);
  }
  out[Column::scenes].varint(tables.scenes.size());
  for (const Scene& scene : tables.scenes) {
    write_scene(out, scene);
  }
  out[Column::sections].varint(sections.size());
  for (const SectionKey& key : sections) {
    out[Column::sections].raw(key.address);
    out[Column::sections].raw(key.proof);
  }
  write_totals(out[Column::totals], tables);
  write_stretches(out[Column::stretches], tables.census, tables.scenes.front().first);
}

/// Its names and sections are numbered from `first_name` and `first_section`.
template <class Tables>
std::vector<SectionKey> read_all_but_actors(ColumnReader<Column>& columns, Tables& tables,
                                            std::size_t first_name, std::size_t first_section) {
  std::vector<SectionKey> keys =
      read_list(columns[Column::sections], max_ground_sections - first_section, [](ByteReader& in) {
        SectionKey key;
        read_into(in, key.address);
        read_into(in, key.proof);
        return key;
      });
  tables.names = read_list(columns[Column::names], max_entries - first_name, [](ByteReader& in) {
    return std::string{as_text(in.raw(in.at_most(max_name_size)))};
  });
  tables.scenes = read_list(columns[Column::scenes], max_entries / 8, [&](ByteReader& /*in*/) {
    return read_scene(columns, first_section + keys.size());
  });
  read_totals(columns[Column::totals], tables, first_name + tables.names.size());

  const auto leaves_gap = [](const Scene& a, const Scene& b) { return a.last + 1 != b.first; };
  const std::vector<Scene>& scenes = tables.scenes;
  if (columns[Column::scenes].require(
          !scenes.empty() && std::ranges::adjacent_find(scenes, leaves_gap) == scenes.end())) {
    read_stretches(columns[Column::stretches], tables.census, scenes.front().first,
                   scenes.back().last);
  }
  return keys;
}

}  // namespace

Bytes encode_header(const StoredHeader& stored, const Identity& identity) {
  const Header& header = stored.header;
  stored::Header message;
  message.set_finished(stored.finished);
  message.set_identity(identity.data(), identity.size());
  message.set_tick_rate(static_cast<std::uint32_t>(stored.tick_rate));
  message.set_label(header.label);
  message.set_server(header.server);
  message.set_kind(header.kind);
  message.set_captured(header.captured);
  if (header.started) {
    message.set_started(header.started->time_since_epoch().count());
  }
  for (const auto& [key, value] : header.attributes) {
    stored::Header::Attribute& attribute = *message.add_attributes();
    attribute.set_key(key);
    attribute.set_value(value);
  }
  const std::string bytes = message.SerializeAsString();
  return {bytes.begin(), bytes.end()};
}

Result<StoredHeader> decode_header(ByteView bytes) {
  stored::Header message;
  if (bytes.size() > 16 * max_header_size ||
      !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      message.tick_rate() < 1 || message.tick_rate() > max_tick_rate) {
    return fail(Errc::corrupt, "the header is malformed");
  }
  Header header{.label = message.label(),
                .server = message.server(),
                .kind = message.kind(),
                .captured = message.captured()};
  if (message.has_started()) {
    header.started = UtcTime{std::chrono::milliseconds{message.started()}};
  }
  for (const stored::Header::Attribute& attribute : message.attributes()) {
    header.attributes[attribute.key()] = attribute.value();
  }
  return StoredHeader{std::move(header), static_cast<int>(message.tick_rate()), message.finished()};
}

Bytes encode_tables(const Contents& contents, std::span<const SectionKey> sections) {
  ColumnWriter<Column> out;
  out[Column::actors].varint(contents.actors.size());
  for (const Actor& actor : contents.actors) {
    write_actor(out[Column::actors], actor);
  }
  write_all_but_actors(out, contents, sections);
  return out.join();
}

Result<std::vector<SectionKey>> decode_tables(ByteView bytes, Contents& contents) {
  ColumnReader<Column> columns{bytes};
  contents.actors = read_list(columns[Column::actors], max_entries / 8, read_actor);
  std::vector<SectionKey> keys = read_all_but_actors(columns, contents, 0, 0);
  contents.section_count = keys.size();
  if (!columns.done()) {
    return fail(Errc::corrupt, "the tables are malformed");
  }
  return keys;
}

Bytes encode_update(const Update& update) {
  ColumnWriter<Column> out;
  out[Column::names].varint(update.first_name);
  out[Column::sections].varint(update.first_section);
  out[Column::actors].varint(update.actor_count);
  out[Column::actors].varint(update.actors.size());
  for (const auto& [index, actor] : update.actors) {
    out[Column::actors].varint(static_cast<std::uint64_t>(index));
    write_actor(out[Column::actors], actor);
  }
  write_all_but_actors(out, update, update.sections);
  return out.join();
}

Result<Update> decode_update(ByteView bytes) {
  ColumnReader<Column> columns{bytes};
  ByteReader& actors = columns[Column::actors];
  Update update{.first_name = columns[Column::names].at_most(max_entries),
                .first_section = columns[Column::sections].at_most(max_ground_sections),
                .actor_count = actors.at_most(max_entries / 8)};
  for (std::size_t n = actors.at_most(update.actor_count); n > 0 && actors.ok(); --n) {
    const auto index = read_id<ActorIndex>(actors, update.actor_count);
    update.actors[index] = read_actor(actors);
  }
  update.sections = read_all_but_actors(columns, update, update.first_name, update.first_section);
  if (!columns.done()) {
    return fail(Errc::corrupt, "an update to the tables is malformed");
  }
  return update;
}

}  // namespace afterimage
