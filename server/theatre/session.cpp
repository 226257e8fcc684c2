#include "theatre/session.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "minecraft/outbound/chat.hpp"
#include "minecraft/outbound/greeting.hpp"
#include "minecraft/registries.hpp"
#include "minecraft/text.hpp"
#include "offline_uuid.hpp"
#include "viewing/commands.hpp"
#include "wording.hpp"

namespace afterimage::theatre {
namespace {

using namespace std::chrono_literals;
using minecraft::PacketReader;
using minecraft::PacketWriter;
using viewing::tick_length;
namespace clientbound = minecraft::clientbound;
namespace serverbound = minecraft::serverbound;

constexpr std::int64_t login_deadline = 30s / tick_length;
constexpr std::int64_t keep_alive_interval = 10s / tick_length;
constexpr std::int64_t keep_alive_deadline = 20s / tick_length;

constexpr std::int32_t compression_threshold = 256;
constexpr std::size_t max_packet_from_client = 65'536;
constexpr std::size_t max_line = 256;
constexpr std::size_t max_waiting_requests = 256;
constexpr std::size_t requests_a_tick = 4;

bool is_player_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) { return '!' <= c && c <= '~'; });
}

/// For a packet, or the rest of one, that a theatre has no use for.
void ignore_rest(PacketReader& in) {
  in.skip(in.rest().size());
}

}  // namespace

Session::Session(House& house)
    : house_{&house}, inbox_{house.zlib, max_packet_from_client}, outbox_{house.zlib} {}

Session::~Session() {
  if (viewer_) {
    --house_->viewers;
    spdlog::info("{} left", name_);
  }
}

void Session::deliver(ByteView packet) {
  if (ended()) {
    return;
  }
  if (const Result<> written = outbox_.write(packet); !written) {
    spdlog::error("cannot send to {}: {}", name_, written.error().message);
    state_ = State::ended;
  }
}

void Session::end(std::string_view reason) {
  const auto write_reason = [&](PacketWriter& out) { minecraft::write_text(out, reason); };
  if (state_ == State::login) {
    deliver(minecraft::login_refusal_packet(reason));
  } else if (state_ == State::negotiating) {
    outlet_->send(clientbound::Configuration::disconnect, write_reason);
  } else if (state_ == State::play) {
    outlet_->send(clientbound::Play::kick_disconnect, write_reason);
  }
  if (!ended() && !name_.empty()) {
    spdlog::info("{} is disconnected: {}", name_, printable(reason));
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
    if (state_ == State::handshake) {
      read_handshake(in);
    } else if (state_ == State::status) {
      read_status(in);
    } else if (state_ == State::login || state_ == State::admitted) {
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

void Session::read_handshake(PacketReader& in) {
  in.require(in.varint() == 0);
  protocol_ = in.varint();
  in.string();  // The address that it dialled,
  in.skip(2);   // and the port.
  const std::int32_t intent = in.varint();
  if (!in.require(in.done() && 1 <= intent && intent <= 3)) {
    return;
  }

  state_ = intent == 1 ? State::status : State::login;
  if (const minecraft::Version* version = minecraft::Version::find(protocol_)) {
    outlet_.emplace(*version, [this](ByteView packet) { deliver(packet); });
  } else if (state_ == State::login) {
    end(fmt::format("This theatre is for {}. Your client has protocol {}.",
                    minecraft::Version::supported(), protocol_));
  }
}

void Session::read_status(PacketReader& in) {
  const ByteView whole = in.rest();
  if (const std::int32_t id = in.varint(); id == 0 && !std::exchange(status_sent_, true)) {
    const std::string description =
        house_->programme.catalog()
            ? "Afterimage theatre"
            : "Afterimage theatre: " + counted(house_->programme.shows().size(), "recording");
    deliver(minecraft::status_packet({protocol_, description, house_->viewers, House::seats}));
  } else if (in.require(id == 1 && in.raw(8).size() == 8 && in.done())) {
    deliver(whole);  // A pong is its ping.
    state_ = State::ended;
  }
}

void Session::read_login(PacketReader& in) {
  const auto packet = outlet_->version().named<serverbound::Login>(in.varint());
  if (state_ == State::login && packet == serverbound::Login::login_start) {
    const std::string_view name = in.string(16);
    in.uuid();
    if (in.done()) {
      admit(name);
    }
  } else if (in.require(state_ == State::admitted &&
                        packet == serverbound::Login::login_acknowledged && in.done())) {
    state_ = State::negotiating;
    minecraft::send_configuration_start(*outlet_);
    deliver(minecraft::Registries::of(outlet_->version()).offer());
  }
}

void Session::admit(std::string_view name) {
  if (!is_player_name(name)) {
    end("A name has 1 to 16 letters, digits and signs, and no spaces.");
  } else if (house_->viewers >= House::seats) {
    end("The theatre is full.");
  } else {
    name_ = name;
    state_ = State::admitted;
    minecraft::send_compression(*outlet_, compression_threshold);
    outbox_.start_compression(compression_threshold);
    inbox_.start_compression();
    minecraft::send_login_success(*outlet_, offline_uuid(name_), name_);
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
      spdlog::info("{} joined on {}", name_, outlet_->version().release());
      state_ = State::play;
      challenged_at_ = ticks_ - keep_alive_interval;
      ++house_->viewers;
      viewer_.emplace(*outlet_, house_->programme, offline_uuid(name_), name_, house_->random());
    }
  } else if (in.require(packet.has_value())) {
    ignore_rest(in);
  }
}

void Session::read_play(PacketReader& in) {
  using serverbound::Play;
  const std::optional<Play> packet = outlet_->version().named<Play>(in.varint());
  if (!in.require(packet.has_value())) {
    return;
  }
  minecraft::Stage& stage = viewer_->stage();
  switch (*packet) {
    case Play::keep_alive:
      if (in.fixed<std::int64_t>() == challenge_) {
        challenge_.reset();
      }
      return;
    case Play::teleport_confirm:
      stage.spectator().confirm_teleport(in.varint());
      return;
    case Play::chat_command:
      queue(std::nullopt, in.string());
      return;
    case Play::tab_complete: {
      const std::int32_t id = in.varint();
      queue(id, in.string());
      return;
    }
    // Of these, only the first fields matter.
    case Play::chat_command_signed:
      queue(std::nullopt, in.string());
      break;
    case Play::position:
    case Play::position_look:
      stage.spectator().report_position(in.vec3());
      break;
    case Play::player_input:
    case Play::entity_action:
      if (minecraft::is_sneak(outlet_->version(), *packet, in)) {
        stage.follow(std::nullopt);
      }
      break;
    default:
      break;
  }
  ignore_rest(in);
}

void Session::queue(std::optional<std::int32_t> completion, std::string_view line) {
  if (requests_.size() == max_waiting_requests) {
    end("You sent too many commands at once.");
  } else {
    requests_.push_back({completion, std::string{line.substr(0, 4 * max_line)}});
  }
}

void Session::answer_requests() {
  for (std::size_t n = 0; n < requests_a_tick && !requests_.empty(); ++n) {
    const auto& [completion, line] = requests_.front();
    if (completion && !viewer_->waiting()) {
      viewer_->refresh_entries();
    }
    if (viewer_->waiting()) {
      return;
    }
    if (completion) {
      const viewing::Completions found = complete_command(*viewer_, line);
      minecraft::send_completions(*outlet_, *completion, line, found.start, found.words);
    } else {
      viewer_->obey(line);
    }
    requests_.pop_front();
  }
}

void Session::keep_alive() {
  const std::int64_t waited = ticks_ - challenged_at_;
  if (challenge_ && waited >= keep_alive_deadline) {
    end("Your client stopped answering.");
  } else if (!challenge_ && waited >= keep_alive_interval) {
    challenge_ = static_cast<std::int64_t>(house_->random());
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
  answer_requests();
  const std::size_t sent = viewer_->tick(most_chunks);
  keep_alive();
  return sent;
}

}  // namespace afterimage::theatre
