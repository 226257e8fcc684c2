#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include <afterimage/result.hpp>

#include "minecraft/login/identity.hpp"

namespace afterimage::login {

/// Asks Mojang's session server, or one like it, about players, on threads of its own.
class SessionServer {
 public:
  /// Who they are, nothing if it does not vouch for them, or why it could not say.
  using Verdict = Result<std::optional<minecraft::Identity>>;

  /// `url` starts with `https://` or `http://`, and is what comes before `/session/minecraft`.
  explicit SessionServer(const std::string& url);
  SessionServer(const SessionServer&) = delete;
  SessionServer& operator=(const SessionServer&) = delete;
  ~SessionServer();

  /// Never waits. If too many are waiting already, the verdict is an error.
  [[nodiscard]] std::future<Verdict> has_joined(std::string name, std::string hash);

 private:
  struct Query {
    std::string name;
    std::string hash;
    std::promise<Verdict> verdict;
  };

  std::optional<Query> next_query(const std::stop_token& stop);
  void work(const std::stop_token& stop);

  std::string origin_;
  std::string path_;
  std::mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<Query> queue_;
  std::vector<std::jthread> workers_;  // Last, so that they are joined while the rest is there.
};

}  // namespace afterimage::login
