#pragma once

#include <functional>

namespace afterimage {

/// Hears how far some long work has got, from 0 to 1. May be empty.
using Progress = std::function<void(double fraction)>;

}  // namespace afterimage
