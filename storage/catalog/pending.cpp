#include "catalog/pending.hpp"

#include <cerrno>
#include <chrono>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "catalog/id.hpp"
#include "container.hpp"
#include "disk.hpp"
#include "limits.hpp"

namespace afterimage::catalog {
namespace {

namespace fs = std::filesystem;

/// No writer takes this long over a file.
constexpr std::chrono::hours abandoned_after{1};
constexpr std::chrono::seconds retry_after{10};
constexpr std::chrono::seconds longest_take_in{30};

fs::file_time_type written_at(const fs::path& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

using Claim = std::optional<Descriptor>;

/// Locks a file. Absent if another holds it, or if it is gone.
Result<Claim> claim(const fs::path& path) {
  Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.get() < 0 || ::flock(file.get(), LOCK_EX | LOCK_NB) != 0 ||
      ::fstat(file.get(), &status) != 0) {
    return errno == ENOENT || errno == EWOULDBLOCK
               ? Result<Claim>{std::nullopt}
               : fail(Errc::io, "cannot lock: " + std::generic_category().message(errno));
  }
  // Whoever held it last may have removed it, or renamed another into its place, since it opened.
  return status.st_nlink == 0 ? Claim{} : Claim{std::move(file)};
}

/// If it is a journal, it is recovered in place first. No two recoveries have the same digest, so
/// only one may ever reach the catalog.
Result<Bytes> read_finished(const fs::path& path, Key key) {
  return open_file(path, max_file_size).and_then([&](const SourcePtr& source) {
    return open_container(source, key).and_then([&](const Container& file) -> Result<Bytes> {
      if (file.complete) {
        return source->read(0, source->size());
      }
      if (file.is_signed && key.empty()) {
        return fail(Errc::invalid, "it is a signed journal, and only its key can finish it");
      }
      return recover(path, path, key).and_then([&](const Recovery& /*recovery*/) {
        return read_file(path, max_file_size);
      });
    });
  });
}

Result<Deposit> read_deposit(const std::string& id, const fs::path& path, Key key) {
  if (!is_id(id)) {
    return fail(Errc::invalid, "its name is not a catalog id");
  }
  return read_finished(path, key).and_then(
      [&](const Bytes& file) { return make_deposit(id, file, key, utc_now()); });
}

}  // namespace

Result<> Pending::keep(const std::string& id, ByteView file) const {
  return NewFile::create(path_of(id))
      .and_then(
          [&](NewFile&& out) { return out.write(file).and_then([&] { return out.commit(); }); })
      .map_error(naming(path_of(id)));
}

std::vector<std::string> Pending::list() {
  std::vector<std::string> ids;
  std::error_code error;
  fs::directory_iterator file{catalog_->location().pending_folder(), error};
  for (; file != end(file); file.increment(error)) {
    const fs::path& path = file->path();
    if (path.extension() == ".aimg" && file->is_regular_file(error)) {
      const auto refusal = refused_.find(path.stem());
      if (refusal == refused_.end() || refusal->second.written != written_at(path) ||
          refusal->second.retry <= Clock::now()) {
        ids.push_back(path.stem());
      }
    } else if (path.extension() == ".part" &&
               written_at(path) < fs::file_time_type::clock::now() - abandoned_after) {
      fs::remove(path, error);
    }
  }
  return ids;
}

Result<bool> Pending::take_in(const std::string& id) {
  const fs::path path = path_of(id);
  const Result<Claim> held = claim(path);
  if (held && !*held) {
    return false;
  }
  const Result<Deposit> deposit =
      held.and_then([&](const Claim& /*file*/) { return read_deposit(id, path, key_); });
  const Result<> put = deposit.and_then([&](const Deposit& ready) { return catalog_->put(ready); });
  if (deposit && !put && put.error().code != Errc::invalid) {
    return fail(put.error());
  }

  // A recovered file is a new one, and unlocked: another process may have taken it in already.
  std::error_code error;
  if (!put && (fs::exists(path, error) || error)) {
    set_aside(id, put.error());
  } else if (put && !fs::remove(path, error) && error) {
    set_aside(id, {Errc::io, "it is in the catalog, but cannot be removed: " + error.message()});
  }
  return put.has_value();
}

void Pending::await_others(const std::string& id) const {
  const auto is_going_in = [path = path_of(id)] {
    const Result<Container> file = open_container(path, {});
    const Result<Claim> held = claim(path);
    return file && file->complete && held && !*held;
  };
  for (const auto deadline = Clock::now() + longest_take_in;
       is_going_in() && Clock::now() < deadline;) {
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
}

void Pending::set_aside(const std::string& id, const Error& error) {
  // A full disk may be emptied, but a wrong key stays wrong.
  const Refusal refusal{written_at(path_of(id)), error.code == Errc::io ? Clock::now() + retry_after
                                                                        : Clock::time_point::max()};
  const auto known = refused_.find(id);
  if (known == refused_.end() || known->second.written != refusal.written) {
    warn_(fmt::format("{} is left where it is: {}", path_of(id).string(), error.message));
  }
  refused_.insert_or_assign(id, refusal);
}

}  // namespace afterimage::catalog
