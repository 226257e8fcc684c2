#include "hooks.hpp"

#include <exception>
#include <string>

#include "limits.hpp"

namespace afterimage {

template <class Hook>
void HookRunner::switch_off(Hook& hook, std::string_view name, std::string_view why) {
  const std::string message =
      "the " + std::string{name} + " hook is switched off: " + std::string{why};
  hook = nullptr;
  if (log_) {
    log_(message);
  }
}

template <class Hook, class... Arguments>
bool HookRunner::run(Hook& hook, std::string_view name, Arguments&&... arguments) {
  try {
    if (hook) {
      hook(std::forward<Arguments>(arguments)...);
    }
  } catch (const std::exception& error) {
    switch_off(hook, name, error.what());
  } catch (...) {
    switch_off(hook, name, "it threw");
  }
  return hook != nullptr;
}

void HookRunner::before_frame(const Replay& replay, Picture& picture) {
  run(hooks_.start, "start", replay);
  hooks_.start = nullptr;

  for (Picture::Body& body : picture.bodies) {
    Sample sample = body.sample;
    if (!run(hooks_.placed, "placed", body.index, sample)) {
      return;
    }
    if (const Result<> sound = check(sample); sound) {
      body.sample = sample;
    } else {
      switch_off(hooks_.placed, "placed", sound.error().message);
    }
  }
}

void HookRunner::after_frame(Tick tick) {
  run(hooks_.after_frame, "after_frame", tick);
}

}  // namespace afterimage
