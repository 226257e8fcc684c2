#include "theatre/session.hpp"

#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "minecraft/outbound/greeting.hpp"
#include "minecraft/registries.hpp"
#include "minecraft/text.hpp"
#include "wording.hpp"

namespace afterimage::theatre {
namespace {

using namespace std::chrono_literals;
using minecraft::PacketReader;
using minecraft::PacketWriter;
namespace clientbound = minecraft::clientbound;
namespace serverbound = minecraft::serverbound;

constexpr std::int64_t login_deadline = 30s / Service::period;
constexpr std::int64_t keep_alive_interval = 10s / Service::period;
constexpr std::int64_t keep_alive_deadline = 20s / Service::period;

constexpr std::int32_t compression_threshold = 256;
constexpr std::size_t max_packet_from_client = 65'536;

constexpr std::string_view no_seats = "The theatre is full.";

/// For a packet, or the rest of one, that a theatre has no use for.
void ignore_rest(PacketReader& in) {
  in.skip(in.rest().size());
}

}  // namespace

Session::Session(House& house, const login::Handshake& handshake, login::Identity identity)
    : house_{&house},
      inbox_{house.venue.zlib, max_packet_from_client},
      outbox_{house.venue.zlib},
      protocol_{handshake.protocol},
      identity_{std::move(identity)} {
  if (handshake.intent != login::Handshake::Intent::status) {
    state_ = State::login;
    admit();
  }
}

Session::~Session() {
  if (viewer_) {
    --house_->viewers;
    spdlog::info("{} left", identity_.name);
  }
}

void Session::deliver(ByteView packet) {
  if (ended()) {
    return;
  }
  if (const Result<> written = outbox_.write(packet); !written) {
    spdlog::error("cannot send to {}: {}", identity_.name, written.error().message);
    state_ = State::ended;
  }
}

void Session::end(std::string_view reason) {
  const auto write_reason = [&](PacketWriter& out) { minecraft::write_text(out, reason); };
  // It comes after our last packet of a phase, so the client reads it in the next.
  if (state_ == State::login) {
    deliver(minecraft::login_refusal_packet(reason));
  } else if (state_ == State::admitted || state_ == State::negotiating) {
    outlet_->send(clientbound::Configuration::disconnect, write_reason);
  } else if (state_ == State::configuring || state_ == State::play) {
    outlet_->send(clientbound::Play::kick_disconnect, write_reason);
  }
  if (!ended() && !identity_.name.empty()) {
    spdlog::info("{} is disconnected: {}", identity_.name, printable(reason));
  }
  state_ = State::ended;
}

void Session::receive(ByteView bytes) {
  if (!ended()) {
    inbox_.append(bytes);
  }
  while (!ended()) {
    const Result<std::optional<ByteView>> packet = inbox_.next();
    if (!packet) {
      end("Your client sent something that cannot be read: " + packet.error().message);
    }
    if (!packet || !*packet) {
      return;
    }

    PacketReader in{**packet};
    if (state_ == State::status) {
      read_status(in);
    } else if (state_ == State::admitted) {
      read_login(in);
    } else if (state_ == State::play) {
      read_play(in);
    } else {
      read_configuration(in);
    }
    if (!in.done()) {
      end("Your client sent a packet that is malformed, or out of turn.");
    }
  }
}

void Session::read_status(PacketReader& in) {
  const ByteView whole = in.rest();
  if (const std::int32_t id = in.varint(); id == 0 && !std::exchange(status_sent_, true)) {
    const std::string description =
        house_->venue.programme.catalog()
            ? "Afterimage theatre"
            : "Afterimage theatre: " + counted(house_->venue.programme.shows().size(), "recording");
    deliver(minecraft::status_packet({protocol_, description, house_->viewers, House::seats}));
  } else if (in.require(id == 1 && in.raw(8).size() == 8 && in.done())) {
    deliver(whole);  // A pong is its ping.
    state_ = State::ended;
  }
}

void Session::read_login(PacketReader& in) {
  const auto packet = outlet_->version().named<serverbound::Login>(in.varint());
  if (in.require(packet == serverbound::Login::login_acknowledged && in.done())) {
    state_ = State::negotiating;
    minecraft::send_configuration_start(*outlet_);
    deliver(minecraft::Registries::of(outlet_->version()).offer());
  }
}

void Session::admit() {
  const minecraft::Version* version = minecraft::Version::find(protocol_);
  if (!version) {
    end(fmt::format("This theatre is for {}. Your client has protocol {}.",
                    minecraft::Version::supported(), protocol_));
  } else if (house_->viewers >= House::seats) {
    end(no_seats);
  } else {
    outlet_.emplace(*version, [this](ByteView packet) { deliver(packet); });
    state_ = State::admitted;
    minecraft::send_compression(*outlet_, compression_threshold);
    outbox_.start_compression(compression_threshold);
    inbox_.start_compression();
    minecraft::send_login_success(*outlet_, identity_);
  }
}

void Session::read_configuration(PacketReader& in) {
  const auto packet = outlet_->version().named<serverbound::Configuration>(in.varint());
  if (packet == serverbound::Configuration::select_known_packs) {
    const auto& registries = minecraft::Registries::of(outlet_->version());
    const minecraft::RegistryForm form = registries.read_answer(in);
    if (in.require(state_ == State::negotiating && in.done())) {
      for (const Bytes& registry : registries.packets(form)) {
        deliver(registry);
      }
      outlet_->send(clientbound::Configuration::finish_configuration, [](PacketWriter&) {});
      state_ = State::configuring;
    }
  } else if (packet == serverbound::Configuration::finish_configuration) {
    if (in.require(state_ == State::configuring && in.done())) {
      take_seat();
    }
  } else if (packet == serverbound::Configuration::settings) {
    settings_.assign(in.rest().begin(), in.rest().end());
    ignore_rest(in);
  } else if (in.require(packet.has_value())) {
    ignore_rest(in);
  }
}

void Session::take_seat() {
  state_ = State::play;
  if (house_->viewers >= House::seats) {
    end(no_seats);  // Others who were logging in at the same time have taken the last.
    return;
  }
  spdlog::info("{} joined on {}", identity_.name, outlet_->version().release());
  challenged_at_ = ticks_ - keep_alive_interval;
  ++house_->viewers;
  const viewing::Patron patron{identity_.uuid, identity_.name};
  Venue& venue = house_->venue;
  hall_.emplace(*outlet_, patron, venue.random(), venue.settings.leave_to);
  hall_->stage()->hear_settings(PacketReader{std::exchange(settings_, {})});
  viewing::Hall::welcome(viewer_.emplace(*outlet_, venue.programme, *hall_, patron));
}

void Session::read_play(PacketReader& in) {
  using serverbound::Play;
  const std::optional<Play> packet = outlet_->version().named<Play>(in.varint());
  if (!in.require(packet.has_value())) {
    return;
  }
  switch (*packet) {
    case Play::keep_alive:
      if (in.fixed<std::int64_t>() == challenge_) {
        challenge_.reset();
      }
      return;
    case Play::chat_command:
      queue(in.string());
      return;
    case Play::tab_complete: {
      const std::int32_t id = in.varint();
      queue(in.string(), id);
      return;
    }
    case Play::chat_command_signed:
      queue(in.string());
      break;
    default:
      hall_->stage()->hear(*packet, in);
      break;
  }
  ignore_rest(in);
}

void Session::queue(std::string_view line, std::optional<std::int32_t> completion) {
  if (!viewer_->prompter().request(line, completion)) {
    end("You sent too many commands at once.");
  }
}

void Session::keep_alive() {
  const std::int64_t waited = ticks_ - challenged_at_;
  if (challenge_ && waited >= keep_alive_deadline) {
    end("Your client stopped answering.");
  } else if (!challenge_ && waited >= keep_alive_interval) {
    challenge_ = static_cast<std::int64_t>(house_->venue.random());
    challenged_at_ = ticks_;
    outlet_->send(clientbound::Play::keep_alive,
                  [&](PacketWriter& out) { out.fixed(*challenge_); });
  }
}

std::size_t Session::tick(std::size_t most_chunks) {
  ++ticks_;
  if (!playing()) {
    if (ticks_ >= login_deadline) {
      end("Logging in took too long.");
    }
    return 0;
  }
  const std::size_t sent = hall_->stage()->end_tick(most_chunks);
  keep_alive();
  return sent;
}

}  // namespace afterimage::theatre
