#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include <afterimage/playback.hpp>

#include "picture.hpp"

namespace afterimage {

/// Runs a playback's hooks, each until it first goes wrong.
class HookRunner {
 public:
  using Log = std::function<void(std::string_view)>;

  HookRunner() = default;
  HookRunner(Hooks hooks, Log log) : hooks_{std::move(hooks)}, log_{std::move(log)} {}

  void before_frame(const Replay& replay, Picture& picture);
  void after_frame(Tick tick);

 private:
  /// Whether there was such a hook, and it came back.
  template <class Hook, class... Arguments>
  bool run(Hook& hook, std::string_view name, Arguments&&... arguments);
  template <class Hook>
  void switch_off(Hook& hook, std::string_view name, std::string_view why);

  Hooks hooks_;
  Log log_;
};

}  // namespace afterimage
