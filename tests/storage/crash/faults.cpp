#include "faults.hpp"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <thread>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace afterimage::testing {
namespace {

Fault planned = Fault::none;
std::atomic<int> calls_to_go = 0;

enum class Outcome { whole, half, error };

/// Sets `errno` for an error.
Outcome meet(const std::string& call, const std::filesystem::path& path) {
  const bool is_write = call == "write";
  if (planned == Fault::none || (planned == Fault::short_write && !is_write)) {
    return Outcome::whole;
  }
  const int to_go = --calls_to_go;
  if (to_go > 0 || (to_go < 0 && planned != Fault::full_disk)) {
    return Outcome::whole;
  }
  if (to_go == 0) {
    tell("fault " + call + " " + path.string());
  }
  if (planned == Fault::hang) {
    std::this_thread::sleep_for(std::chrono::days{1});
  }
  errno = planned == Fault::io_error ? EIO : ENOSPC;
  return to_go == 0 && is_write && planned != Fault::io_error ? Outcome::half : Outcome::error;
}

/// Pipes are left alone: the sanitizers write to some of their own.
Outcome meet(const char* call, int file) {
  struct stat status{};
  if (::fstat(file, &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))) {
    return Outcome::whole;
  }
  return meet(call, std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file)));
}

ssize_t write_by(long call, int file, const void* bytes, size_t size, off64_t offset) {
  const Outcome outcome = meet("write", file);
  if (outcome == Outcome::error) {
    return -1;
  }
  return ::syscall(call, file, bytes, outcome == Outcome::half ? (size + 1) / 2 : size, offset);
}

template <class... Arguments>
int unless_error(Outcome outcome, long call, Arguments... arguments) {
  return outcome == Outcome::error ? -1 : static_cast<int>(::syscall(call, arguments...));
}

}  // namespace

void plan_fault(Fault fault, int nth) {
  planned = fault;
  calls_to_go = nth;
}

void tell(const std::string& line) {
  ::syscall(SYS_write, STDOUT_FILENO, (line + '\n').c_str(), line.size() + 1);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved.
extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return write_by(SYS_write, file, bytes, size, 0);
}

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  return write_by(SYS_pwrite64, file, bytes, size, offset);
}

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  return write_by(SYS_pwrite64, file, bytes, size, offset);
}

int fsync(int file) {
  return unless_error(meet("sync", file), SYS_fsync, file);
}

int fdatasync(int file) {
  return unless_error(meet("sync", file), SYS_fdatasync, file);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  return unless_error(meet("rename", to), SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char* from, const char* to) noexcept {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace afterimage::testing
