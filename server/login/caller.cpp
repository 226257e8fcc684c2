#include "login/caller.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include <spdlog/spdlog.h>

#include "minecraft/login/forwarding.hpp"
#include "minecraft/outbound/greeting.hpp"
#include "offline_uuid.hpp"
#include "wording.hpp"

namespace afterimage::login {
namespace {

using namespace std::chrono_literals;
using Mode = LoginSettings::Mode;
namespace bungee = minecraft::bungee;
namespace velocity = minecraft::velocity;

constexpr std::int64_t max_lingering_ticks = 1s / Service::period;
constexpr std::size_t max_packet = 65'536;

constexpr std::string_view malformed =
    "Your client sent a packet that is malformed, or out of turn.";
constexpr std::string_view not_forwarded = "This server can be joined only through its proxy.";

bool is_allowed(const std::vector<Subnet>& proxies, std::string_view ip) {
  return proxies.empty() ||
         std::ranges::any_of(proxies, [ip](const Subnet& proxy) { return proxy.contains(ip); });
}

}  // namespace

Caller::Caller(Porch& porch, net::Socket socket)
    : porch_{&porch}, arrival_{std::move(socket)}, inbox_{porch.venue.zlib, max_packet} {
  arrival_.socket.start(
      {[this](ByteView bytes) { receive(bytes); }, [this] { awaiting_ = Awaiting::nothing; }});
}

void Caller::tick() {
  if (awaiting_ == Awaiting::verdict && verdict_.wait_for(0s) == std::future_status::ready) {
    read_verdict(verdict_.get());
  } else if (--ticks_left_ > 0) {
    return;
  } else if (awaiting_ == Awaiting::hang_up) {
    awaiting_ = Awaiting::nothing;
  } else {
    turn_away("Logging in took too long.");
  }
}

void Caller::turn_away(std::string_view reason) {
  if (awaiting_ >= Awaiting::hang_up) {
    return;
  }
  if (awaiting_ != Awaiting::handshake) {
    send(minecraft::login_refusal_packet(reason));
  }
  arrival_.socket.finish();
  awaiting_ = Awaiting::hang_up;
  ticks_left_ = max_lingering_ticks;
}

void Caller::refuse(std::string_view reason, std::string_view cause) {
  const std::string& name = arrival_.identity.name;
  spdlog::warn("refused {} from {}: {}", name.empty() ? "a login" : name, arrival_.socket.peer(),
               printable(cause));
  ++porch_->venue.vitals.logins_refused;
  turn_away(reason);
}

void Caller::let_through() {
  awaiting_ = Awaiting::nothing;
  arrival_.socket.start({[](ByteView /*bytes*/) {}});  // No handler may outlive this caller.
  arrival_.unread.assign(inbox_.rest().begin(), inbox_.rest().end());
  porch_->on_arrival(std::move(arrival_));
}

void Caller::send(ByteView packet) {
  minecraft::FrameWriter out{porch_->venue.zlib};
  if (out.write(packet)) {
    arrival_.socket.send(out.view());
  }
}

void Caller::receive(ByteView bytes) {
  if (awaiting_ >= Awaiting::hang_up) {
    return;
  }
  inbox_.append(bytes);
  while (awaiting_ < Awaiting::verdict) {
    const Result<std::optional<ByteView>> packet = inbox_.next();
    if (!packet) {
      turn_away("Your client sent something that cannot be read: " + packet.error().message);
    } else if (!*packet) {
      return;
    } else if (awaiting_ == Awaiting::handshake) {
      read_handshake(**packet);
    } else if (awaiting_ == Awaiting::login_start) {
      read_login_start(**packet);
    } else if (awaiting_ == Awaiting::forwarding) {
      read_forwarding(**packet);
    } else {
      read_secret(**packet);
    }
  }
  // A client has nothing to say now, and what came with its secret was never decrypted.
  if (awaiting_ == Awaiting::verdict && !inbox_.rest().empty()) {
    turn_away(malformed);
  }
}

void Caller::read_handshake(ByteView packet) {
  std::optional<Handshake> handshake = minecraft::read_handshake(packet);
  if (!handshake) {
    turn_away(malformed);
    return;
  }
  arrival_.handshake = *std::move(handshake);
  awaiting_ = Awaiting::login_start;
  if (arrival_.handshake.intent == Handshake::Intent::status) {
    let_through();
  } else if (!is_allowed(porch_->venue.settings.login.proxies, arrival_.socket.peer())) {
    refuse(not_forwarded, "that address is not in login.proxies");
  }
}

void Caller::read_login_start(ByteView packet) {
  Handshake& handshake = arrival_.handshake;
  const std::optional<std::string> name = minecraft::read_login_start(handshake.protocol, packet);
  if (!name) {
    turn_away(malformed);
    return;
  }
  if (!minecraft::is_player_name(*name)) {
    refuse("A name has 1 to 16 letters, digits and signs, and no spaces.",
           "no player has its name");
    return;
  }
  const std::string& peer = arrival_.socket.peer();
  arrival_.login_start.assign(packet.begin(), packet.end());
  arrival_.identity = {offline_uuid(*name), *name, peer.substr(0, peer.find('%'))};

  const LoginSettings& settings = porch_->venue.settings.login;
  switch (settings.mode) {
    case Mode::offline:
      let_through();
      break;
    case Mode::online:
      awaiting_ = Awaiting::secret;
      send(challenge_.emplace(*porch_->key, handshake.protocol).request());
      break;
    case Mode::velocity:
      if (handshake.protocol < velocity::first_protocol) {
        refuse(not_forwarded, "Velocity's modern forwarding needs Minecraft 1.13 or later");
        break;
      }
      awaiting_ = Awaiting::forwarding;
      question_id_ = static_cast<std::int32_t>(porch_->venue.random() >> 33);
      send(velocity::question(question_id_));
      break;
    case Mode::bungeecord:
    case Mode::bungeeguard: {
      Result<Identity> identity = bungee::read_host(
          handshake.host, settings.mode == Mode::bungeeguard ? settings.secret : "");
      if (identity) {
        identity->name = *name;
      }
      handshake.host.resize(bungee::plain_host(handshake.host).size());
      take_word_of_proxy(std::move(identity));
      break;
    }
  }
}

void Caller::read_forwarding(ByteView packet) {
  take_word_of_proxy(
      velocity::read_answer(packet, question_id_, porch_->venue.settings.login.secret));
}

void Caller::take_word_of_proxy(Result<Identity> identity) {
  if (!identity) {
    refuse(not_forwarded, identity.error().message);
  } else if (!minecraft::is_player_name(identity->name)) {
    refuse(not_forwarded, "no player has the name that was forwarded");
  } else {
    arrival_.identity = *std::move(identity);
    let_through();
  }
}

void Caller::read_secret(ByteView packet) {
  const std::optional<minecraft::Challenge::Outcome> outcome = challenge_->read_response(packet);
  if (!outcome) {
    refuse(malformed, "it did not agree to encrypt");
    return;
  }
  arrival_.socket.encrypt(minecraft::decrypter(outcome->secret),
                          minecraft::encrypter(outcome->secret));
  awaiting_ = Awaiting::verdict;
  verdict_ = porch_->session_server->has_joined(arrival_.identity.name, outcome->hash);
}

void Caller::read_verdict(const SessionServer::Verdict& verdict) {
  if (!verdict) {
    refuse("The authentication servers are not answering. Try again later.",
           "the session server failed: " + verdict.error().message);
  } else if (!*verdict) {
    refuse("Your session is not valid. Restart the game and its launcher, and try again.",
           "the session server does not vouch for them");
  } else {
    std::string address = std::move(arrival_.identity.address);
    arrival_.identity = **verdict;
    arrival_.identity.address = std::move(address);
    let_through();
  }
}

}  // namespace afterimage::login
