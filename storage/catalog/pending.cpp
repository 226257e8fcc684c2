#include "catalog/pending.hpp"

#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "catalog/id.hpp"
#include "disk.hpp"
#include "limits.hpp"

namespace afterimage::catalog {
namespace {

namespace fs = std::filesystem;

/// No writer takes this long over a file.
constexpr std::chrono::hours abandoned_after{1};

fs::file_time_type written_at(const fs::path& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

using Claim = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Locks a file. Empty if another holds it, or if it is gone.
Result<Claim> claim(const fs::path& path) {
  Claim file{std::fopen(path.c_str(), "rbe"), &std::fclose};
  if (!file && errno != ENOENT) {
    return fail(Errc::io, "cannot open: " + std::generic_category().message(errno));
  }
  // Whoever held it last may have removed it, or renamed another into its place, since it opened.
  struct stat status{};
  if (file && (::flock(::fileno(file.get()), LOCK_EX | LOCK_NB) != 0 ||
               ::fstat(::fileno(file.get()), &status) != 0 || status.st_nlink == 0)) {
    file.reset();
  }
  return file;
}

Result<Deposit> read_deposit(const std::string& id, const fs::path& path, Key key) {
  if (!is_id(id)) {
    return fail(Errc::invalid, "its name is not a catalog id");
  }
  return read_file(path, max_file_size).and_then([&](const Bytes& file) {
    return make_deposit(id, file, key, utc_now());
  });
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
      const auto refused = refused_.find(path.stem());
      if (refused == refused_.end() || refused->second != written_at(path)) {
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

  if (!put) {
    set_aside(id, put.error());
  } else if (std::error_code error; !fs::remove(path, error) && error) {
    set_aside(id, {Errc::io, "it is in the catalog, but cannot be removed: " + error.message()});
  }
  return put.has_value();
}

void Pending::set_aside(const std::string& id, const Error& error) {
  const fs::file_time_type written = written_at(path_of(id));
  if (const auto [known, is_new] = refused_.try_emplace(id, written);
      is_new || std::exchange(known->second, written) != written) {
    warn_(fmt::format("{} is left where it is: {}", path_of(id).string(), error.message));
  }
}

}  // namespace afterimage::catalog
