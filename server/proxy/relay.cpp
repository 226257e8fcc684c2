#include "proxy/relay.hpp"

#include <utility>

#include <spdlog/spdlog.h>

#include "login/envoy.hpp"
#include "wording.hpp"

namespace afterimage::proxy {
namespace {

using namespace std::chrono_literals;
using Turn = minecraft::Passage::Turn;

/// Joining at the longest view distance takes about half of this.
constexpr std::size_t most_backlog = std::size_t{64} << 20;
constexpr std::size_t ground_backlog = std::size_t{256} << 10;
constexpr std::size_t most_status_bytes = 1024;
constexpr auto longest_stall = 30s;
constexpr auto longest_status = 10s;
constexpr auto longest_login = 60s;
/// How long each end has to take its last bytes.
constexpr auto linger = 3s;

bool has_fallen_behind(const Line& line) {
  return line.lagging &&
         (line.backlog() > most_backlog || line.socket.stalled_for() > longest_stall);
}

}  // namespace

Relay::Relay(Venue& venue, minecraft::Realm& realm, login::Arrival arrival)
    : venue_{&venue},
      realm_{&realm},
      client_{std::move(arrival.socket), venue.zlib, minecraft::max_frame_size},
      arrival_{std::move(arrival)},  // NOLINT(bugprone-use-after-move): only its socket has gone.
      version_{minecraft::Version::find(arrival_.handshake.protocol)},
      server_{venue.loop.connect(*venue.settings.upstream,
                                 [this](const std::string& why) {
                                   spdlog::warn("the upstream server cannot be reached: {}", why);
                                   dismiss("The server cannot be reached. Try again in a moment.");
                                 }),
              venue.zlib, minecraft::max_packet_size},
      passage_{version_},
      blind_{asks_status()} {
  if (asks_status()) {
    client_.allowance = most_status_bytes;
  }
  const auto on_close = [this] { hang_up(); };
  client_.socket.start(
      {[this](ByteView bytes) { receive(client_, server_, &Relay::read_client, bytes); },
       on_close});
  server_.socket.start(
      {[this](ByteView bytes) { receive(server_, client_, &Relay::read_server, bytes); },
       on_close});

  for (const Bytes& packet : login::opening_packets(venue.settings, arrival_)) {
    write(server_, packet);
  }
  receive(client_, server_, &Relay::read_client, std::exchange(arrival_.unread, {}));
}

Relay::~Relay() = default;

void Relay::tick() {
  if (hung_up_) {
    return;
  }
  if (seat_) {
    seat_->tick();
  }
  flush();

  const bool logging_in = !blind_ && passage_.server_phase() == Phase::login;
  const auto age = net::Clock::now() - opened_;
  if (asks_status() ? age > longest_status : logging_in && age > longest_login) {
    dismiss("The server took too long to answer.");
  }
}

void Relay::dismiss(std::string_view reason) {
  if (seat_) {
    seat_->stop_watching();
  }
  if (!blind_ && !hung_up_) {
    write(client_, passage_.farewell(reason));
  }
  hang_up();
}

bool Relay::ended() const {
  if (!hung_up_) {
    return false;
  }
  const bool closed = !client_.socket.is_open() && !server_.socket.is_open();
  return closed || net::Clock::now() - *hung_up_ > linger;
}

void Relay::receive(Line& from, Line& to, Read read, ByteView bytes) {
  if (hung_up_) {
    return;
  }
  if (!from.spend(bytes.size())) {
    hang_up();
    return;
  }
  if (blind_) {
    to.outbox.forward(bytes);
  } else {
    from.inbox.append(bytes);
  }
  while (!blind_ && !hung_up_) {
    const auto packet = from.inbox.next();
    if (!packet) {
      // Whether that ends the connection is for its two ends to say.
      count(false);
      spdlog::warn("{} is no longer recorded first-hand: {}", printable(arrival_.identity.name),
                   packet.error().message);
      go_blind();
    } else if (*packet) {
      (this->*read)(**packet, from.inbox.frame());
    } else {
      break;
    }
  }
  flush();
}

void Relay::read_server(ByteView packet, ByteView frame) {
  const Phase phase = passage_.server_phase();
  const Turn turn = passage_.hear_server(packet);
  if (phase == Phase::login) {
    read_login(turn, packet, frame);
  } else if (bundle_.empty() && turn != Turn::delimiter) {
    pass_to_client(phase, packet, frame);
  } else {
    const bool ends = !bundle_.empty() && turn != Turn::none;
    bundle_.hold(packet, frame);
    if (ends) {
      release_bundle();
    } else if (bundle_.overflows()) {
      go_blind();
    }
  }
}

void Relay::read_login(Turn turn, ByteView packet, ByteView frame) {
  if (turn == Turn::question) {
    if (const auto answer = login::answer_upstream(venue_->settings, arrival_.identity, packet)) {
      write(server_, *answer);
      was_asked_ = true;
      return;
    }
  }
  client_.outbox.forward(frame);
  ++venue_->vitals.forwarded_packets;

  if (turn == Turn::encryption) {
    spdlog::warn(
        "{} is not recorded: the upstream server is in online mode. Give it online-mode=false, and "
        "let Afterimage check logins",
        printable(arrival_.identity.name));
    go_blind();
  } else if (!version_ && turn != Turn::question) {
    spdlog::info("{} is relayed but not read: protocol {} is unknown",
                 printable(arrival_.identity.name), arrival_.handshake.protocol);
    go_blind();
  } else if (turn == Turn::compression && passage_.threshold()) {
    client_.start_compression(*passage_.threshold());
    server_.start_compression(*passage_.threshold());
  } else if (turn == Turn::admission) {
    admit(packet);
  }
}

void Relay::read_client(ByteView packet, ByteView frame) {
  const Phase phase = passage_.client_phase();
  passage_.hear_client(packet);
  if (phase == Phase::login || !seat_ || seat_->from_client(phase, packet)) {
    server_.outbox.forward(frame);
    ++venue_->vitals.forwarded_packets;
    if (phase == Phase::play) {
      record_reply(packet);
    }
  }
}

void Relay::pass_to_client(Phase phase, ByteView packet, ByteView frame) {
  // First, since the seat may answer it.
  count(decoder_->read(packet));
  if (!seat_ || seat_->from_server(phase, packet)) {
    client_.outbox.forward(frame);
    ++venue_->vitals.forwarded_packets;
  }
}

void Relay::release_bundle() {
  bundle_.release(
      [this](ByteView packet, ByteView frame) { pass_to_client(Phase::play, packet, frame); });
}

void Relay::record_reply(ByteView packet) {
  if (decoder_) {
    count(decoder_->read_reply(packet));
  }
}

void Relay::write(Line& to, ByteView packet) const {
  if (const Result<> written = to.outbox.write(packet); !written) {
    spdlog::warn("a packet for the connection of {} was left out: {}",
                 printable(arrival_.identity.name), written.error().message);
  }
}

void Relay::admit(ByteView packet) {
  if (venue_->settings.forwarding.mode == ForwardingSettings::Mode::velocity && !was_asked_) {
    spdlog::warn(
        "the upstream server did not ask who {} is, so it has neither their UUID nor their skin. "
        "Turn on its support for Velocity, or change forwarding.mode",
        printable(arrival_.identity.name));
  }
  decoder_.emplace(*version_, *realm_);
  count(decoder_->read(packet));

  login::Identity identity = arrival_.identity;
  identity.uuid = passage_.player();
  seat_ = viewing::Seat::make(*venue_, *version_, identity, arrival_.identity.uuid,
                              {[this](ByteView ours) { write(client_, ours); },
                               [this](ByteView ours) {
                                 write(server_, ours);
                                 record_reply(ours);
                               },
                               [this] { return client_.backlog() > ground_backlog; }});
}

void Relay::go_blind() {
  if (seat_) {
    seat_->stop_watching();
  }
  seat_.reset();
  release_bundle();
  if (decoder_) {
    decoder_->lose_contact();
  }
  decoder_.reset();
  blind_ = true;
  client_.outbox.forward(server_.inbox.rest());
  server_.outbox.forward(client_.inbox.rest());
}

void Relay::flush() {
  client_.flush();
  server_.flush();
  if (!hung_up_ && (has_fallen_behind(client_) || has_fallen_behind(server_))) {
    ++venue_->vitals.connections_dropped;
    spdlog::warn("{} was dropped: the {} has stopped reading", printable(arrival_.identity.name),
                 has_fallen_behind(client_) ? "client" : "server");
    client_.socket.close();
    hang_up();
  }
}

void Relay::hang_up() {
  if (hung_up_) {
    return;
  }
  hung_up_ = net::Clock::now();
  release_bundle();
  seat_.reset();
  decoder_.reset();
  flush();
  client_.socket.finish();
  server_.socket.finish();
}

}  // namespace afterimage::proxy
