#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include <afterimage/replay.hpp>

namespace afterimage {

/// `Replay::last`, for a track that should hold a `T`. Absent if it holds anything else.
template <class T>
[[nodiscard]] Result<std::optional<T>> last_value(const Replay& replay, std::string_view track,
                                                  std::optional<ActorIndex> owner, Tick tick) {
  return replay.last(track, owner, tick).map([](const Value<ActorIndex>& value) {
    const T* held = std::get_if<T>(&value);
    return held ? std::optional{*held} : std::nullopt;
  });
}

}  // namespace afterimage
