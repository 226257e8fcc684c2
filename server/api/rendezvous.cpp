#include "api/rendezvous.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include <boost/algorithm/string/trim.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <netdb.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "wording.hpp"

namespace afterimage::api {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view token_name = "api.token";
constexpr std::size_t least_token_size = 16;
constexpr std::size_t most_token_size = 1024;
constexpr std::size_t most_socket_path = sizeof sockaddr_un::sun_path - 1;

auto system_failure() {
  return fail(Errc::io, std::generic_category().message(errno));
}

Descriptor open_folder(const fs::path& path) {
  return Descriptor{::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
}

/// For as long as it is held, no other process is making or removing these files.
Result<Descriptor> lock_folder(const fs::path& data) {
  Descriptor folder = open_folder(data);
  if (folder.get() < 0 || TEMP_FAILURE_RETRY(::flock(folder.get(), LOCK_EX)) != 0) {
    return system_failure();
  }
  return folder;
}

/// A path that fits in a socket's address, however deep the folder is. It lasts as long as this.
class ShortPath {
 public:
  explicit ShortPath(const fs::path& path)
      : folder_{open_folder(path.parent_path())},
        path_{path.native().size() <= most_socket_path
                  ? path
                  : fmt::format("/proc/self/fd/{}", folder_.get()) / path.filename()} {}

  const fs::path& get() const { return path_; }

 private:
  Descriptor folder_;
  fs::path path_;
};

/// Gives 0, or the reason as `errno` has it.
int connect_to(const Descriptor& socket, const fs::path& path) {
  if (socket.get() < 0) {
    return errno;
  }
  const ShortPath short_path{path};
  sockaddr_un address{.sun_family = AF_UNIX};
  short_path.get().native().copy(std::data(address.sun_path), most_socket_path);
  const auto* generic = reinterpret_cast<const sockaddr*>(&address);
  return ::connect(socket.get(), generic, sizeof address) == 0 ? 0 : errno;
}

Descriptor patient_socket(int family, std::chrono::seconds patience) {
  Descriptor socket{::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  const timeval limit{.tv_sec = patience.count()};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    ::setsockopt(socket.get(), SOL_SOCKET, option, &limit, sizeof limit);
  }
  return socket;
}

Result<> write_token(const fs::path& path) {
  std::array<std::uint8_t, 32> secret{};
  if (RAND_bytes(secret.data(), secret.size()) != 1) {
    return fail(Errc::io, "the system has no randomness to give");
  }
  const std::string line = fmt::format("{:02x}\n", fmt::join(secret, ""));

  // Unlike a NewFile's, this draft is the owner's alone from the start.
  std::string draft = path.native() + "-XXXXXX";
  const Descriptor file{::mkostemp(draft.data(), O_CLOEXEC)};
  if (file.get() < 0 || ::write(file.get(), line.data(), line.size()) != std::ssize(line) ||
      ::fsync(file.get()) != 0 || ::rename(draft.c_str(), path.c_str()) != 0) {
    const auto failure = system_failure();
    ::unlink(draft.c_str());
    return failure;
  }
  return {};
}

Result<ListenerPtr> listen_at(const fs::path& path, net::Loop& loop) {
  // The file goes before the listener does, so that it is never another process's that goes.
  const auto remove = [path](const net::Listener* listener) {
    ::unlink(path.c_str());
    delete listener;
  };
  return loop.listen_at(ShortPath{path}.get()).map([&](net::Listener&& listener) {
    std::error_code ignored;
    fs::permissions(path, fs::perms::group_read | fs::perms::group_write, fs::perm_options::add,
                    ignored);
    spdlog::info("plugin API at {}", printable(path.string()));
    if (path.native().size() > most_socket_path) {
      spdlog::warn(
          "most plugins cannot connect to a path of more than {} bytes: give them a "
          "link to it that is shorter, or use --api",
          most_socket_path);
    }
    return ListenerPtr{new net::Listener{std::move(listener)}, remove};
  });
}

}  // namespace

Result<std::string> read_token(const fs::path& data) {
  const fs::path path = data / token_name;
  return read_file(path, most_token_size)
      .and_then([](const Bytes& file) -> Result<std::string> {
        // An operator may have put in their own, with an editor.
        constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
        std::string_view text = as_text(file);
        text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        std::string token = boost::trim_copy(std::string{text});
        if (token.size() < least_token_size) {
          return fail(Errc::invalid,
                      "a token needs at least 16 characters: remove the file to get a new one");
        }
        return token;
      })
      .map_error(naming(path));
}

Result<std::string> ensure_token(const fs::path& data) {
  const fs::path path = data / token_name;
  return lock_folder(data)
      .and_then([&](const Descriptor& /*lock*/) {
        std::error_code ignored;
        const fs::file_status status = fs::status(path, ignored);
        if (!exists(status)) {
          return write_token(path);
        }
        if ((status.permissions() & fs::perms::others_read) != fs::perms::none) {
          spdlog::warn("every user of this host can read {}", printable(path.string()));
        }
        return Result<>{};
      })
      .map_error(naming(path))
      .and_then([&] { return read_token(data); });
}

bool is_same_token(std::string_view given, std::string_view token) {
  return given.size() == token.size() &&
         CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0;
}

Result<std::vector<ListenerPtr>> listen_in(const fs::path& data, std::uint16_t port,
                                           net::Loop& loop) {
  const Result<Descriptor> lock = lock_folder(data).map_error(naming(data));
  if (!lock) {
    return fail(lock.error());
  }
  for (const fs::path& path : sockets_in(data)) {
    if (is_abandoned(path)) {
      ::unlink(path.c_str());
    }
  }

  const std::vector<fs::path> taken = sockets_in(data);
  const auto is_taken = [&](const fs::path& path) { return std::ranges::count(taken, path) > 0; };
  std::vector paths{data / "api.sock"};
  if (port != 0) {
    paths.push_back(data / fmt::format("api-{}.sock", port));
  }
  std::erase_if(paths, is_taken);
  for (int spare = 1; paths.empty(); ++spare) {
    paths.push_back(data / fmt::format("api-{}-{}.sock", port, spare));
    std::erase_if(paths, is_taken);
  }

  std::vector<ListenerPtr> listeners;
  for (const fs::path& path : paths) {
    Result<ListenerPtr> listener = listen_at(path, loop);
    if (!listener) {
      return fail(Errc::io, fmt::format("cannot listen for plugins at {}: {}; --api moves them to "
                                        "TCP",
                                        path.string(), listener.error().message));
    }
    listeners.push_back(*std::move(listener));
  }
  return listeners;
}

std::vector<fs::path> sockets_in(const fs::path& data) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry{data, error}, end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with("api") && name.ends_with(".sock") && entry->is_socket(error)) {
      paths.push_back(entry->path());
    }
  }
  std::ranges::sort(paths, std::greater{});
  return paths;
}

bool is_abandoned(const fs::path& socket) {
  const Descriptor probe{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  return connect_to(probe, socket) == ECONNREFUSED;
}

Result<Descriptor> dial(const fs::path& socket, std::chrono::seconds patience) {
  Descriptor line = patient_socket(AF_UNIX, patience);
  if (const int reason = connect_to(line, socket); reason != 0) {
    return fail(Errc::io, std::generic_category().message(reason));
  }
  return line;
}

Result<Descriptor> dial(const Address& address, std::chrono::seconds patience) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const std::string port = std::to_string(address.port);
  if (const int code = ::getaddrinfo(address.host.c_str(), port.c_str(), &hints, &first)) {
    return fail(Errc::io, ::gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{first, ::freeaddrinfo};
  int reason = 0;
  for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
    Descriptor line = patient_socket(found->ai_family, patience);
    if (::connect(line.get(), found->ai_addr, found->ai_addrlen) == 0) {
      return line;
    }
    reason = errno;
  }
  return fail(Errc::io, std::generic_category().message(reason));
}

}  // namespace afterimage::api
