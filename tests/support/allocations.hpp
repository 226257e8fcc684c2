#pragma once

#include <cstddef>

namespace afterimage::testing {

/// How many times this thread has called `operator new`.
std::size_t allocations();

}  // namespace afterimage::testing
