#include "minecraft/ids.hpp"

#include <array>
#include <cstddef>
#include <optional>

#include "minecraft/protocols.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::int32_t absent = -1;

template <Numbered T>
struct IdRow {
  std::array<std::int16_t, protocol_count> ids;
  T thing;
};

template <Numbered T>
constexpr auto id_rows = nullptr;

#include "minecraft/tables/ids.inc"

/// The table the other way round: for each version, what has each id.
template <Numbered T>
constexpr auto things_by_id = [] {
  std::array<std::array<std::optional<T>, id_rows<T>.size()>, protocol_count> things{};
  for (const IdRow<T>& row : id_rows<T>) {
    for (std::size_t column = 0; column < protocol_count; ++column) {
      if (row.ids[column] != absent) {
        things[column][static_cast<std::size_t>(row.ids[column])] = row.thing;
      }
    }
  }
  return things;
}();

/// Whether rows are in their enum's order, and no version gives one id to two of them.
template <Numbered T>
constexpr bool is_sound() {
  for (std::size_t index = 0; index < id_rows<T>.size(); ++index) {
    const auto& [ids, thing] = id_rows<T>[index];
    for (std::size_t column = 0; column < protocol_count; ++column) {
      const auto id = static_cast<std::size_t>(ids[column]);
      if (thing != static_cast<T>(index) ||
          (ids[column] != absent && things_by_id<T>[column][id] != thing)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

template <Numbered T>
std::optional<std::int32_t> Numbering<T>::id(std::int32_t protocol, T thing) {
  static_assert(is_sound<T>());
  const std::int32_t id = id_rows<T>[static_cast<std::size_t>(thing)].ids[column_of(protocol)];
  return id == absent ? std::nullopt : std::optional{id};
}

template <Numbered T>
std::optional<T> Numbering<T>::named(std::int32_t protocol, std::int32_t id) {
  const auto& things = things_by_id<T>[column_of(protocol)];
  const auto index = static_cast<std::size_t>(id);
  return index < things.size() ? things[index] : std::nullopt;
}

template struct Numbering<clientbound::Login>;
template struct Numbering<clientbound::Configuration>;
template struct Numbering<clientbound::Play>;
template struct Numbering<serverbound::Login>;
template struct Numbering<serverbound::Configuration>;
template struct Numbering<serverbound::Play>;
template struct Numbering<Serializer>;

}  // namespace afterimage::minecraft
