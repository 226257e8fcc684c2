#include "login/session_server.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <httplib.h>

namespace afterimage::login {
namespace {

constexpr std::size_t worker_count = 8;
constexpr std::size_t max_waiting = 256;
constexpr std::size_t max_answer_size = 65'536;
constexpr std::chrono::seconds patience{5};

SessionServer::Verdict ask(httplib::Client& client, const std::string& path,
                           const std::string& name, const std::string& hash) {
  std::string body;
  const httplib::Result answer =
      client.Get(path, httplib::Params{{"username", name}, {"serverId", hash}}, httplib::Headers{},
                 [&](const char* bytes, std::size_t size) {
                   body.append(bytes, size);
                   return body.size() <= max_answer_size;
                 });
  if (!answer) {
    return fail(Errc::io, "it cannot be reached: " + httplib::to_string(answer.error()));
  }
  if (answer->status == 204) {
    return std::nullopt;
  }
  if (answer->status != 200) {
    return fail(Errc::io, fmt::format("it answered with status {}", answer->status));
  }
  std::optional<minecraft::Identity> identity = minecraft::profile_from_json(body);
  if (!identity || !boost::iequals(identity->name, name)) {
    return fail(Errc::io, "its answer is not that player's profile");
  }
  return identity;
}

}  // namespace

SessionServer::SessionServer(const std::string& url)
    : origin_{url.substr(0, url.find('/', url.find("//") + 2))}, path_{url.substr(origin_.size())} {
  path_.erase(path_.find_last_not_of('/') + 1);
  path_ += "/session/minecraft/hasJoined";
  for (std::size_t i = 0; i < worker_count; ++i) {
    workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

SessionServer::~SessionServer() {
  {
    // Otherwise the last workers would go on asking while the first are joined.
    const std::scoped_lock lock{mutex_};
    queue_.clear();
  }
  std::ranges::for_each(workers_, &std::jthread::request_stop);
}

std::future<SessionServer::Verdict> SessionServer::has_joined(std::string name, std::string hash) {
  Query query{std::move(name), std::move(hash)};
  std::future<Verdict> verdict = query.verdict.get_future();
  const std::scoped_lock lock{mutex_};
  if (queue_.size() == max_waiting) {
    query.verdict.set_value(fail(Errc::limit, "too many players are waiting for it"));
  } else {
    queue_.push_back(std::move(query));
    queued_.notify_one();
  }
  return verdict;
}

std::optional<SessionServer::Query> SessionServer::next_query(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  queued_.wait(lock, stop, [this] { return !queue_.empty(); });
  if (stop.stop_requested()) {
    return std::nullopt;
  }
  Query query = std::move(queue_.front());
  queue_.pop_front();
  return query;
}

void SessionServer::work(const std::stop_token& stop) {
  httplib::Client client{origin_};
  client.enable_server_certificate_verification(true);
  client.set_connection_timeout(patience);
  client.set_read_timeout(patience);
  client.set_write_timeout(patience);
  const std::stop_callback hang_up{stop, [&] { client.stop(); }};
  while (std::optional<Query> query = next_query(stop)) {
    query->verdict.set_value(ask(client, path_, query->name, query->hash));
  }
}

}  // namespace afterimage::login
