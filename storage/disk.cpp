#include "disk.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace afterimage {
namespace {

auto system_failure(std::string_view action) {
  const std::string reason = std::generic_category().message(errno);
  return fail(Errc::io, fmt::format("cannot {}: {}", action, reason));
}

Result<> sync_folder_of(const std::filesystem::path& path) {
  const auto parent = path.has_parent_path() ? path.parent_path() : ".";
  const Descriptor folder{::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (folder.get() < 0 || (::fsync(folder.get()) != 0 && errno != EINVAL)) {
    return system_failure("sync its folder");
  }
  return {};
}

/// As `rename`, but fails with EEXIST if `to` is there.
int rename_to_new(const char* from, const char* to) {
  const int result = ::renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
  if (result == 0 || errno != EINVAL) {
    return result;
  }
  // NFS lacks that flag, but has links.
  return ::link(from, to) == 0 ? ::unlink(from) : -1;
}

class MemorySource final : public Source {
 public:
  explicit MemorySource(Bytes bytes) : bytes_{std::move(bytes)} {}
  std::size_t size() const override { return bytes_.size(); }

 private:
  Result<> copy(std::size_t offset, std::span<std::uint8_t> out) const override {
    std::copy_n(bytes_.data() + offset, out.size(), out.data());
    return {};
  }

  Bytes bytes_;
};

class FileSource final : public Source {
 public:
  FileSource(Descriptor file, std::size_t size) : file_{std::move(file)}, size_{size} {}
  std::size_t size() const override { return size_; }

 private:
  Result<> copy(std::size_t offset, std::span<std::uint8_t> out) const override {
    for (std::size_t done = 0; done < out.size();) {
      const ssize_t got =
          ::pread(file_.get(), &out[done], out.size() - done, static_cast<off_t>(offset + done));
      if (got == 0) {
        return fail(Errc::io, "the file shrank while it was being read");
      }
      if (got < 0 && errno != EINTR) {
        return system_failure("read");
      }
      done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
    return {};
  }

  Descriptor file_;
  std::size_t size_;
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

Result<Bytes> Source::read(std::size_t offset, std::size_t count) const {
  if (offset > size() || count > size() - offset) {
    return fail(Errc::corrupt, "the file is cut short, or a length in it is damaged");
  }
  Bytes bytes(count);
  return copy(offset, bytes).map([&] { return std::move(bytes); });
}

SourcePtr source_of(Bytes bytes) {
  return std::make_shared<const MemorySource>(std::move(bytes));
}

Result<SourcePtr> open_file(const std::filesystem::path& path, std::size_t most) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.get() < 0 || ::fstat(file.get(), &status) != 0) {
    return system_failure("open");
  }
  if (!S_ISREG(status.st_mode)) {
    return fail(Errc::io, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file");
  }
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > most) {
    return fail(Errc::limit, fmt::format("it has {} bytes, and the limit is {}", size, most));
  }
  return std::make_shared<const FileSource>(std::move(file), size);
}

Result<Bytes> read_file(const std::filesystem::path& path, std::size_t most) {
  return open_file(path, most).and_then([](const SourcePtr& file) {
    return file->read(0, file->size());
  });
}

NewFile::NewFile(std::filesystem::path path, std::filesystem::path draft, Descriptor file)
    : path_{std::move(path)}, draft_{std::move(draft)}, file_{std::move(file)} {}

Result<NewFile> NewFile::create(std::filesystem::path path) {
  auto draft = path.parent_path() / fmt::format(".afterimage-{:08x}.part", std::random_device{}());
  Descriptor file{::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
  if (file.get() < 0) {
    return system_failure("create");
  }
  // A file system that has no locks can still hold the file.
  while (::flock(file.get(), LOCK_EX) != 0 && errno == EINTR) {
  }
  return NewFile{std::move(path), std::move(draft), std::move(file)};
}

NewFile::~NewFile() {
  if (file_.get() >= 0 && !placed_) {
    ::unlink(draft_.c_str());
  }
}

Result<> NewFile::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      return system_failure("write");
    }
    bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
  return {};
}

Result<> NewFile::write_at(std::uint64_t offset, ByteView bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        ::pwrite(file_.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) {
      return system_failure("write");
    }
    done += static_cast<std::size_t>(std::max<ssize_t>(written, 0));
  }
  return {};
}

Result<> NewFile::sync() {
  if (::fsync(file_.get()) != 0) {
    return system_failure("write");
  }
  return {};
}

Result<> NewFile::commit(IfTaken if_taken) {
  return sync().and_then([&]() -> Result<> {
    const auto move = if_taken == IfTaken::replace ? ::rename : rename_to_new;
    if (move(draft_.c_str(), path_.c_str()) != 0) {
      return system_failure("write");
    }
    placed_ = true;
    return sync_folder_of(path_);  // The new name is safe only once its folder is.
  });
}

Result<> NewFile::remove() {
  if (::unlink(path_.c_str()) != 0) {
    return system_failure("remove");
  }
  return sync_folder_of(path_);
}

}  // namespace afterimage
