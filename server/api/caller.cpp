#include "api/caller.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "api/rendezvous.hpp"
#include "wording.hpp"

namespace afterimage::api {
namespace {

using plugin::Request;

constexpr std::size_t max_unanswered = 4096;
constexpr std::chrono::seconds closing_deadline{10};

Refusal stopping() {
  return {Failure::UNAVAILABLE, "Afterimage is stopping"};
}

}  // namespace

Caller::Caller(Backstage& backstage, net::Socket socket, Game::Member member)
    : backstage_{&backstage},
      member_{member},
      link_{std::make_shared<Link>(std::move(socket), backstage.venue.vitals,
                                   Link::Handlers{[this](Request& request) { receive(request); },
                                                  [this] { end("has gone"); }})} {}

void Caller::receive(Request& request) {
  const Answer answer{link_, request.id(), ticket_};
  if (!session_) {
    greet(request, answer);
  } else if (request.has_hello()) {
    answer(Refusal{Failure::INVALID, "there has already been a hello"});
  } else if (request.has_goodbye()) {
    session_->say_goodbye();
    end("said goodbye");
    answer(Outcome<>{});
    link_->hang_up();
  } else if (closing_since_) {
    if (request.id() != 0) {
      answer(stopping());
    }
  } else if (unanswered() > max_unanswered) {
    // Refusing just this one could lose a stop, or a part of a file.
    link_->hang_up({Failure::LIMIT, "more than 4096 requests are waiting for their answers"});
    end("has asked for too much at once");
  } else {
    session_->serve(request, answer);
  }
}

void Caller::greet(const Request& request, const Answer& answer) {
  Outcome<std::shared_ptr<Game>> game = admit(request);
  if (!game) {
    spdlog::warn("{} is refused: {}", link_->name(), printable(game.error().message));
    answer(game.error());
    link_->hang_up();
    return;
  }
  const std::string& name = request.hello().plugin();
  link_->admit(name.empty() ? link_->name() : "plugin " + printable(name.substr(0, 80)));
  session_.emplace(*backstage_, link_, *std::move(game), member_);
  spdlog::info("{} has connected", link_->name());

  plugin::Response response;
  response.mutable_welcome()->set_version(version);
  response.mutable_welcome()->set_proxy(backstage_->venue.studio != nullptr);
  answer(std::move(response));
}

Outcome<std::shared_ptr<Game>> Caller::admit(const Request& request) const {
  const plugin::Hello& hello = request.hello();
  if (!request.has_hello()) {
    return refuse(Failure::INVALID, "the first request must be a hello");
  }
  if (!is_same_token(hello.token(), backstage_->token)) {
    ++backstage_->venue.vitals.logins_refused;
    return refuse(Failure::DENIED, "the token is not the one in the data folder's api.token");
  }
  if (hello.version() != version) {
    return refuse(Failure::UNSUPPORTED,
                  fmt::format("the plugin speaks version {} of the API, and this Afterimage speaks "
                              "version {}",
                              hello.version(), version));
  }
  if (!hello.has_feed()) {
    return backstage_->games.proxy();
  }
  const plugin::Hello::Feed& feed = hello.feed();
  return backstage_->games.join(
      {feed.name(), static_cast<int>(std::min(feed.tick_rate(), 10'000U)), feed.clocked()});
}

void Caller::end(std::string_view how) {
  if (session_) {
    spdlog::info("{} {}", link_->name(), how);
    session_.reset();
  }
}

void Caller::tick() {
  if (session_) {
    session_->tick();
  }
  if (closing_since_ && link_->is_open() &&
      (unanswered() == 0 || net::Clock::now() - *closing_since_ > closing_deadline)) {
    link_->hang_up(stopping());
  }
  link_->tick();
  if (!link_->is_open()) {
    session_.reset();
  }
}

void Caller::close() {
  closing_since_ = net::Clock::now();
  if (session_) {
    session_->wind_down();
  } else if (link_->is_open()) {
    link_->hang_up(stopping());
  }
}

}  // namespace afterimage::api
