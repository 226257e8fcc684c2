#pragma once

// Real sockets, for tests.

#include <chrono>
#include <functional>
#include <string>
#include <utility>

#include "net/loop.hpp"
#include "testing.hpp"

namespace afterimage::testing {

/// Runs the loop until `condition` holds.
inline void run_until(net::Loop& loop, const std::function<bool()>& condition) {
  const auto deadline = net::Clock::now() + std::chrono::seconds{90};
  loop.run(
      std::chrono::milliseconds{1}, [&] { return !condition() && net::Clock::now() < deadline; },
      [] {});
  REQUIRE(condition());
}

/// A socket that keeps what it hears.
struct Ear {
  explicit Ear(net::Socket opened) : socket{std::move(opened)} {
    socket.start({[this](ByteView bytes) { heard += as_text(bytes); }, [this] { closed = true; }});
  }
  Ear(net::Loop& loop, const std::string& address)
      : Ear{loop.connect(must(parse_address(address)),
                         [this](const std::string& why) { failure = why; })} {}

  bool has_heard(std::string_view words) const { return heard.find(words) != std::string::npos; }

  net::Socket socket;
  std::string heard;
  std::string failure;
  bool closed = false;
};

}  // namespace afterimage::testing
