#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "net/loop.hpp"

namespace afterimage::monitor {

struct Answer {
  std::string_view status = "200 OK";
  std::string body;
  std::string_view type = "text/plain";
};

/// One HTTP request for a path, and its answer. cpp-httplib's server is not used, since it holds a
/// request's lines in memory however long they are.
class Exchange {
 public:
  using Route = std::function<Answer(std::string_view path)>;

  Exchange(net::Socket socket, Route route);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() = default;

  /// The caller has gone, or has had their time.
  bool ended() const;

 private:
  void receive(ByteView bytes);
  Answer answer() const;

  net::Socket socket_;
  Route route_;
  std::string request_;
  bool answered_ = false;
  net::Clock::time_point opened_ = net::Clock::now();
};

}  // namespace afterimage::monitor
