#include "monitor/exchange.hpp"

#include <chrono>
#include <utility>

#include <fmt/format.h>

namespace afterimage::monitor {
namespace {

constexpr std::size_t max_request_size = 8192;
constexpr std::chrono::seconds longest_exchange{5};
constexpr std::string_view end_of_head = "\r\n\r\n";

}  // namespace

Exchange::Exchange(net::Socket socket, Route route)
    : socket_{std::move(socket)}, route_{std::move(route)} {
  socket_.start({[this](ByteView bytes) { receive(bytes); }});
}

bool Exchange::ended() const {
  return !socket_.is_open() || net::Clock::now() - opened_ > longest_exchange;
}

void Exchange::receive(ByteView bytes) {
  if (answered_) {
    return;
  }
  request_ += as_text(bytes).substr(0, max_request_size - request_.size());
  if (request_.size() < max_request_size && request_.find(end_of_head) == std::string::npos) {
    return;
  }

  answered_ = true;
  const auto [status, body, type] = answer();
  socket_.send(as_bytes(fmt::format(
      "HTTP/1.1 {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
      status, type, body.size(), request_.starts_with("HEAD ") ? "" : body)));
  socket_.finish();
}

Answer Exchange::answer() const {
  if (request_.find(end_of_head) == std::string::npos) {
    return {"431 Request Header Fields Too Large"};
  }
  if (!request_.starts_with("GET ") && !request_.starts_with("HEAD ")) {
    return {"501 Not Implemented"};
  }
  const std::string_view target = std::string_view{request_}.substr(request_.find(' ') + 1);
  return route_(target.substr(0, target.find_first_of(" ?\r")));
}

}  // namespace afterimage::monitor
