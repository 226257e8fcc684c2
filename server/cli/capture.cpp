#include "cli/capture.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <set>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <sys/socket.h>

#include "api/framing.hpp"
#include "api/refusal.hpp"
#include "api/rendezvous.hpp"

namespace afterimage::cli {
namespace {

using api::Failure;
using api::Outcome;
using api::refuse;

constexpr std::chrono::seconds patience{60};

auto line_failure() {
  return refuse(Failure::UNAVAILABLE, errno == EAGAIN ? "the server has not answered for a minute"
                                                      : "cannot ask the server: " +
                                                            std::generic_category().message(errno));
}

/// One request at a time, on a connection that waits.
class Line {
 public:
  explicit Line(Descriptor socket) : socket_{std::move(socket)} {}

  Outcome<plugin::Response> ask(plugin::Request request) {
    request.set_id(++last_id_);
    const Result<Bytes> bytes = api::frame(request);
    if (!bytes) {
      return refuse(bytes.error());
    }
    if (::send(socket_.get(), bytes->data(), bytes->size(), MSG_NOSIGNAL) != std::ssize(*bytes)) {
      return line_failure();
    }
    return await_answer();
  }

 private:
  Outcome<plugin::Response> await_answer() {
    for (plugin::Response response;;) {
      const Result<bool> whole = unframer_.next(response);
      if (!whole) {
        return refuse(Failure::INVALID, "what answers there is not the plugin API");
      }
      if (!*whole) {
        if (const Outcome<> more = read_more(); !more) {
          return refuse(more.error());
        }
      } else if (response.has_error() || response.has_closing()) {
        const Failure& failure = response.has_error() ? response.error() : response.closing();
        return refuse(failure.code(), failure.message());
      } else if (response.id() == last_id_) {
        return response;
      }
    }
  }

  Outcome<> read_more() {
    std::array<std::uint8_t, 4096> buffer{};
    const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size == 0) {
      return refuse(Failure::UNAVAILABLE, "the server hung up without an answer");
    }
    if (size < 0) {
      return errno == EINTR ? Outcome<>{} : line_failure();
    }
    unframer_.add(ByteView{buffer}.first(static_cast<std::size_t>(size)));
    return {};
  }

  Descriptor socket_;
  api::Unframer unframer_;
  std::uint32_t last_id_ = 0;
};

Outcome<std::string> capture_on(Descriptor socket, const Settings& settings,
                                const CaptureArguments& arguments) {
  const Result<std::string> token = api::read_token(settings.store.data);
  if (!token) {
    return refuse(token.error());
  }
  plugin::Request hello;
  hello.mutable_hello()->set_version(api::version);
  hello.mutable_hello()->set_token(*token);
  hello.mutable_hello()->set_plugin("afterimage capture");

  plugin::Request capture;
  capture.mutable_capture()->set_player(arguments.player);
  if (arguments.seconds) {
    capture.mutable_capture()->set_seconds_before(static_cast<std::uint32_t>(*arguments.seconds));
  }
  Line line{std::move(socket)};
  return line.ask(hello)
      .and_then([&](const plugin::Response& /*welcome*/) { return line.ask(capture); })
      .map([](const plugin::Response& response) { return response.receipt().id(); });
}

Outcome<std::string> capture_at(const Address& address, const Settings& settings,
                                const CaptureArguments& arguments) {
  Result<Descriptor> socket = api::dial(address, patience);
  if (!socket) {
    return refuse(Failure::UNAVAILABLE, fmt::format("no server answers at {}: {}",
                                                    address.to_string(), socket.error().message));
  }
  return capture_on(*std::move(socket), settings, arguments);
}

/// The process that listens there, or 0 if it cannot be seen, as in another container.
pid_t process_behind(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer.pid;
}

/// Each process is dialled only in its turn, since it will not wait long for a hello.
Outcome<std::string> capture_in_folder(const Settings& settings,
                                       const CaptureArguments& arguments) {
  std::set<pid_t> asked;
  std::vector<api::Refusal> refusals;
  for (const std::filesystem::path& path : api::sockets_in(settings.store.data)) {
    Result<Descriptor> socket = api::dial(path, patience);
    if (!socket) {
      if (!api::is_abandoned(path)) {
        refusals.emplace_back(
            Failure::UNAVAILABLE,
            fmt::format("cannot connect to {}: {}", path.string(), socket.error().message));
      }
    } else if (const pid_t process = process_behind(*socket);
               process == 0 || asked.insert(process).second) {
      Outcome<std::string> id = capture_on(*std::move(socket), settings, arguments);
      if (id) {
        return id;
      }
      refusals.push_back(id.error());
    }
  }
  if (refusals.empty()) {
    return refuse(Failure::UNAVAILABLE, "no server is running with the data folder " +
                                            settings.store.data.string() +
                                            ": give the --data, --api or --config that it has");
  }
  // Any other failure says more than that of a process which does not have the player.
  std::ranges::stable_partition(refusals,
                                [](const auto& one) { return one.code != Failure::NOT_FOUND; });
  return refuse(refusals.front());
}

}  // namespace

Result<> run_capture(const Settings& settings, const CaptureArguments& arguments) {
  const Outcome<std::string> id = settings.api ? capture_at(*settings.api, settings, arguments)
                                               : capture_in_folder(settings, arguments);
  if (!id) {
    return fail(Errc::invalid, id.error().message);
  }
  fmt::print("{}\n", *id);
  return {};
}

}  // namespace afterimage::cli
