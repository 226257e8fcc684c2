#include "api/link.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "api/values.hpp"

namespace afterimage::api {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_hello_size = 4096;
constexpr std::size_t max_backlog = std::size_t{16} << 20;
constexpr std::size_t bulk_backlog = std::size_t{4} << 20;
constexpr auto hello_deadline = 10s;
constexpr auto max_stall = 10s;
constexpr auto linger = 1s;
constexpr int complaints_at_once = 20;

void write(const Refusal& refusal, auto& message) {
  message.set_code(refusal.code);
  message.set_message(write_text(refusal.message));
}

}  // namespace

Link::Link(net::Socket socket, Vitals& vitals, Handlers handlers)
    : socket_{std::move(socket)},
      vitals_{&vitals},
      handlers_{std::move(handlers)},
      name_{socket_.peer().empty() ? "a plugin" : "a plugin at " + socket_.peer()} {
  socket_.start({[this](ByteView bytes) { receive(bytes); }, handlers_.on_close});
}

void Link::admit(std::string name) {
  admitted_ = true;
  name_ = std::move(name);
}

void Link::receive(ByteView bytes) {
  if (is_open()) {
    unframer_.add(bytes);
  }
  for (plugin::Request request; is_open();) {
    const Result<bool> whole = unframer_.next(request, admitted_ ? max_frame_size : max_hello_size);
    if (!whole) {
      spdlog::warn("{} is disconnected: {}", name_, whole.error().message);
      hang_up(whole.error());
      handlers_.on_close();
    } else if (*whole) {
      handlers_.on_request(request);
    } else {
      return;
    }
  }
}

Result<> Link::send(const plugin::Response& response) {
  return frame(response).map([this](const Bytes& bytes) {
    socket_.send(bytes);
    if (is_open() && socket_.backlog() > max_backlog) {
      drop();
    }
  });
}

void Link::complain(const Refusal& refusal) {
  const net::Clock::time_point now = net::Clock::now();
  if (complained_until_ < now + complaints_at_once * 1s) {
    complained_until_ = std::max(complained_until_, now) + 1s;
    plugin::Response event;
    write(refusal, *event.mutable_warning());
    send(event);
  }
}

void Link::warn(std::string_view message, std::uint32_t recorder) {
  plugin::Response event;
  event.mutable_warning()->set_message(write_text(message));
  if (recorder != 0) {
    event.mutable_warning()->set_recorder(recorder);
  }
  send(event);
}

bool Link::has_room() const {
  return is_open() && socket_.backlog() < bulk_backlog;
}

void Link::hang_up() {
  hung_up_ = hung_up_.value_or(net::Clock::now());
  socket_.finish();
}

void Link::hang_up(const Refusal& why) {
  plugin::Response event;
  write(why, *event.mutable_closing());
  send(event);
  hang_up();
}

void Link::drop() {
  spdlog::warn("{} is dropped: it does not read what it is sent", name_);
  ++vitals_->connections_dropped;
  socket_.close();
}

void Link::tick() {
  const net::Clock::time_point now = net::Clock::now();
  if (hung_up_ && now - *hung_up_ > linger) {
    socket_.close();
  } else if (is_open() && socket_.stalled_for() > max_stall) {
    drop();
  } else if (is_open() && !admitted_ && now - opened_ > hello_deadline) {
    hang_up({Failure::LIMIT, "there was no hello within 10 seconds"});
  }
}

Answer::Answer(std::weak_ptr<Link> link, std::uint32_t id, std::shared_ptr<void> ticket)
    : link_{std::move(link)},
      id_{id},
      ticket_{std::make_shared<const std::shared_ptr<void>>(std::move(ticket))} {}

void Answer::operator()(plugin::Response response) const {
  const std::shared_ptr<Link> link = link_.lock();
  if (!link || id_ == 0) {
    return;
  }
  response.set_id(id_);
  if (const Result<> sent = link->send(response); !sent) {
    (*this)(Refusal{Failure::LIMIT, "the answer is too long: " + sent.error().message});
  }
}

void Answer::operator()(const Refusal& refusal) const {
  if (const std::shared_ptr<Link> link = link_.lock(); link && id_ == 0) {
    link->complain(refusal);
  }
  plugin::Response response;
  write(refusal, *response.mutable_error());
  (*this)(std::move(response));
}

void Answer::operator()(const Outcome<>& outcome) const {
  if (!outcome) {
    (*this)(outcome.error());
    return;
  }
  plugin::Response response;
  response.mutable_done();
  (*this)(std::move(response));
}

void Answer::operator()(const Outcome<Receipt>& receipt) const {
  if (!receipt) {
    (*this)(receipt.error());
    return;
  }
  plugin::Response response;
  plugin::Receipt& out = *response.mutable_receipt();
  out.set_id(receipt->id);
  out.set_first_tick(receipt->first.count);
  out.set_last_tick(receipt->last.count);
  out.set_digest(receipt->digest);
  (*this)(std::move(response));
}

}  // namespace afterimage::api
