#pragma once

// A program that links this has its own write, sync and rename calls in place of the C library's,
// so that it can make one of them fail.

#include <string>

namespace afterimage::testing {

enum class Fault {
  none,
  io_error,     ///< The call fails with EIO, and later ones work.
  full_disk,    ///< A write stops half-way. From then on, every call fails with ENOSPC.
  short_write,  ///< A write stops half-way, which is no error. Only writes are counted.
  hang,         ///< The call never returns.
};

/// The fault comes at the `nth` call on a file, counting from 1, and is told as `fault CALL PATH`.
/// Call it before any thread starts.
void plan_fault(Fault fault, int nth);

/// Puts a line on standard output, at once and whole.
void tell(const std::string& line);

}  // namespace afterimage::testing
