#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <afterimage/file.hpp>

#include "api/framing.hpp"
#include "api/refusal.hpp"
#include "net/loop.hpp"
#include "vitals.hpp"

namespace afterimage::api {

/// A plugin's connection, as messages. What is sent once it is no longer open is discarded.
class Link {
 public:
  struct Handlers {
    std::function<void(plugin::Request& request)> on_request;
    /// The plugin hung up, or broke the protocol. Being dropped shows only in `is_open`.
    std::function<void()> on_close;
  };

  Link(net::Socket socket, Vitals& vitals, Handlers handlers);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() = default;

  /// Until this is called, frames must be short, and the plugin has only a few seconds.
  void admit(std::string name);
  bool is_admitted() const { return admitted_; }
  /// For the log.
  const std::string& name() const { return name_; }

  /// Fails if it is too long for a frame. A plugin that has fallen too far behind is dropped.
  Result<> send(const plugin::Response& response);
  /// Tells of a request that failed and had no id. A steady stream of those is thinned.
  void complain(const Refusal& refusal);
  /// `recorder` is 0 unless it is about one.
  void warn(std::string_view message, std::uint32_t recorder = 0);
  /// Whether bulk may be sent without holding up the events behind it.
  bool has_room() const;

  /// Takes no more requests, and ends once the plugin has had all that was sent.
  void hang_up();
  /// The same, with a last word.
  void hang_up(const Refusal& why);

  void tick();
  bool is_open() const { return socket_.is_open() && !hung_up_; }
  bool has_ended() const { return !socket_.is_open(); }

 private:
  void receive(ByteView bytes);
  void drop();

  net::Socket socket_;
  Vitals* vitals_;
  Handlers handlers_;
  Unframer unframer_;
  std::string name_;
  net::Clock::time_point opened_ = net::Clock::now();
  std::optional<net::Clock::time_point> hung_up_;
  net::Clock::time_point complained_until_;  // Each complaint adds a second.
  bool admitted_ = false;
};

/// The way back to whoever made a request. It may be copied, and may outlive the link.
class Answer {
 public:
  /// A plugin counts its unanswered requests by the copies of `ticket`.
  Answer(std::weak_ptr<Link> link, std::uint32_t id, std::shared_ptr<void> ticket);

  void operator()(plugin::Response response) const;
  void operator()(const Refusal& refusal) const;
  void operator()(const Outcome<>& outcome) const;
  void operator()(const Outcome<Receipt>& receipt) const;

 private:
  std::weak_ptr<Link> link_;
  std::uint32_t id_;
  std::shared_ptr<const std::shared_ptr<void>> ticket_;
};

}  // namespace afterimage::api
