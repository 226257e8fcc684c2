#include "cli/capture.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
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

/// One for each process that may have the player.
Result<std::vector<Line>> dial_servers(const Settings& settings) {
  std::vector<Line> lines;
  if (settings.api) {
    Result<Descriptor> socket = api::dial(*settings.api, patience);
    if (!socket) {
      return fail(Errc::io, fmt::format("no server answers at {}:{}: {}", settings.api->host,
                                        settings.api->port, socket.error().message));
    }
    lines.emplace_back(*std::move(socket));
    return lines;
  }

  std::string why = "no server is running with the data folder " + settings.store.data.string() +
                    ": give the --data, --api or --config that it has";
  for (const std::filesystem::path& path : api::sockets_in(settings.store.data)) {
    if (Result<Descriptor> socket = api::dial(path, patience)) {
      lines.emplace_back(*std::move(socket));
    } else if (!api::is_abandoned(path)) {
      why = fmt::format("cannot connect to {}: {}", path.string(), socket.error().message);
    }
  }
  if (lines.empty()) {
    return fail(Errc::io, why);
  }
  return lines;
}

Outcome<std::string> capture_on(Line& line, const std::string& token,
                                const CaptureArguments& arguments) {
  plugin::Request hello;
  hello.mutable_hello()->set_version(api::version);
  hello.mutable_hello()->set_token(token);
  hello.mutable_hello()->set_plugin("afterimage capture");

  plugin::Request capture;
  capture.mutable_capture()->set_player(arguments.player);
  if (arguments.seconds) {
    capture.mutable_capture()->set_seconds_before(
        static_cast<std::uint32_t>(std::max(*arguments.seconds, 0)));
  }
  return line.ask(hello)
      .and_then([&](const plugin::Response& /*welcome*/) { return line.ask(capture); })
      .map([](const plugin::Response& response) { return response.receipt().id(); });
}

}  // namespace

Result<> run_capture(const Settings& settings, const CaptureArguments& arguments) {
  Result<std::vector<Line>> lines = dial_servers(settings);
  const Result<std::string> token =
      lines.and_then([&](const auto& /*lines*/) { return api::read_token(settings.store.data); });
  if (!token) {
    return fail(token.error());
  }

  std::vector<api::Refusal> refusals;
  for (Line& line : *lines) {
    const Outcome<std::string> id = capture_on(line, *token, arguments);
    if (id) {
      fmt::print("{}\n", *id);
      return {};
    }
    refusals.push_back(id.error());
  }
  // Any other failure says more than that of a process which does not have the player.
  std::ranges::stable_partition(refusals,
                                [](const auto& one) { return one.code != Failure::NOT_FOUND; });
  return fail(Errc::invalid, refusals.front().message);
}

}  // namespace afterimage::cli
