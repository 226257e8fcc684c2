#pragma once

#include <functional>

#include <afterimage/recorder.hpp>
#include <afterimage/replay.hpp>

#include "bytes.hpp"

namespace afterimage::fuzz {

/// Two short scenes with a little of all that a recording can hold. `before` sees the recorder
/// before its first tick, and `after` runs before it is stopped.
Replay specimen(const std::function<void(Recorder&)>& before = {},
                const std::function<void()>& after = {});

/// Whatever was recorded or recovered must make a file that opens and reads whole.
void expect_storable(const Replay& replay);

/// Any client would take a packet of this size.
void expect_sendable(ByteView packet);

}  // namespace afterimage::fuzz
