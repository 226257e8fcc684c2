#include "visit.hpp"

#include <chrono>
#include <limits>
#include <map>
#include <optional>
#include <tuple>

#include <afterimage/adapter_file.hpp>
#include <afterimage/playback.hpp>

#include "input.hpp"
#include "minecraft/inbound/decoder.hpp"
#include "minecraft/inbound/passage.hpp"
#include "minecraft/live/booth.hpp"
#include "minecraft/outbound/command_tree.hpp"
#include "recordings.hpp"

namespace afterimage::fuzz {
namespace {

using minecraft::Phase;
using minecraft::Realm;
using minecraft::live::Booth;
using testing::Packets;

std::vector<Bytes> opening(const Packets& packets) {
  std::vector<Bytes> opening = packets.joining({0.5, 0, 0.5});
  const Bytes sections = testing::fields(testing::repeated(packets.section_of("stone"), 4),
                                         testing::repeated(packets.section_of("air"), 20));
  opening.insert(opening.end(),
                 {packets.chunk(0, 0, sections), packets.spawn(zombie_id, "zombie", {2, 0, 2}),
                  packets.listing(neighbour_id, "Bob"), packets.spawn(neighbour_id, "player")});
  return opening;
}

class Visit final : private Realm::Listener, private Booth::Listener {
 public:
  explicit Visit(const minecraft::Version& version)
      : passage_{&version},
        decoder_{version, realm_},
        booth_{version,
               testing::uuid_of(Packets::self),
               1,
               {expect_sendable, [this](ByteView ours) { decoder_.read_reply(ours); }, zlib(),
                pool_, *this}} {
    const Packets packets{version.protocol()};
    static std::map<std::int32_t, std::vector<Bytes>> openings;
    if (!openings.contains(version.protocol())) {
      openings[version.protocol()] = opening(packets);
    }
    for (const Bytes& packet : openings[version.protocol()]) {
      expect(from_server(packet));
    }
    using Sent = minecraft::serverbound::Play;
    expect(from_client(packets.packet(Sent::teleport_confirm, 1)) &&
           from_client(packets.packet(Sent::flying, true)));
    recorder_.emplace(feed_, decoder_.arrival().value().anchor);
    must(recorder_->watch(std::numeric_limits<double>::infinity()));
  }

  /// Says whether the decoder could read its packet, if it has one.
  bool take(Step step, ByteView packet) {
    switch (step) {
      case Step::from_server:
        return !packet.empty() && from_server(packet);
      case Step::from_client:
        return !packet.empty() && from_client(packet);
      case Step::watch_in_place:
      case Step::watch_on_stage:
        watch(step == Step::watch_on_stage);
        break;
      case Step::leave_replay:
        leave_replay();
        break;
      case Step::store_recording:
        store_recording();
        break;
      default:
        tick();
    }
    return true;
  }

 private:
  static minecraft::Zlib& zlib() {
    static minecraft::Zlib zlib;
    return zlib;
  }

  bool from_server(ByteView packet) {
    const Phase phase = passage_.server_phase();
    passage_.hear_server(packet);
    const bool read = decoder_.read(packet);
    if (phase == Phase::play) {
      std::ignore = booth_.from_server(packet);
    } else if (phase == Phase::configuration) {
      booth_.configuring(packet);
    }
    return read;
  }

  bool from_client(ByteView packet) {
    passage_.hear_client(packet);
    return booth_.from_client(packet) && decoder_.read_reply(packet);
  }

  void tick() {
    // Whatever it is sent, the decoder writes nothing that a feed refuses.
    must(realm_.commit(++tick_));
    if (playback_) {
      must(playback_->advance(std::chrono::milliseconds{200}));
    }
    if (logged_in_) {
      booth_.end_tick(1);
    }
  }

  void watch(bool on_stage) {
    static const Replay replay = specimen();
    playback_.reset();
    if (!logged_in_ || !booth_.mirror().whole()) {
      return;
    }
    if (minecraft::Screen* screen =
            on_stage ? static_cast<minecraft::Screen*>(booth_.on_stage()) : &booth_.in_place()) {
      screen->prepare(replay);
      playback_.emplace(replay, *screen);
    }
  }

  void leave_replay() {
    playback_.reset();
    booth_.strike();
  }

  void store_recording() {
    if (recorder_->recording()) {
      tick();
      expect_storable(must(recorder_->stop()));
    }
  }

  // As the realm's listener.

  std::chrono::steady_clock::time_point now() const override {
    return std::chrono::steady_clock::time_point{tick_.count * std::chrono::milliseconds{50}};
  }
  void timed(std::int64_t /*age*/) override {}
  void met(const Actor& /*player*/) override {}
  void fought(const Uuid& /*attacker*/, const Uuid& /*victim*/) override {}
  void died(const Uuid& /*player*/) override {}
  void commanded(const Actor& /*player*/, std::string_view /*line*/) override {}
  void left(const Uuid& /*player*/) override {}

  // As the booth's.

  void logged_in() override { logged_in_ = true; }
  void logging_out() override {
    leave_replay();
    logged_in_ = false;
  }
  void disturbed(std::string_view /*why*/) override { leave_replay(); }
  void respawning() override {}
  bool on_command_tree(ByteView tree) override {
    return send_extended_tree(booth_.outlet(), tree, "replay", "afterimage", {}).has_value();
  }
  bool on_command(std::string_view /*line*/) override { return false; }
  bool on_completion(std::int32_t /*request*/, std::string_view /*typed*/) override {
    return false;
  }

  Feed feed_{20, minecraft_adapter()};
  Realm realm_{feed_, *this, true};
  std::optional<Recorder> recorder_;
  Tick tick_;
  minecraft::Passage passage_;
  minecraft::Decoder decoder_;
  minecraft::live::ChunkPool pool_;
  Booth booth_;
  bool logged_in_ = false;
  std::optional<Playback> playback_;
};

}  // namespace

void check_visit(ByteView input) {
  Visit visit{take_version(input)};
  for (ByteView piece : split(input)) {
    const auto step = static_cast<Step>(take_byte(piece) % static_cast<int>(Step::count));
    visit.take(step, piece);
  }
  visit.take(Step::tick, {});
}

Bytes piece_of(Step step, const Bytes& packet) {
  return testing::fields(static_cast<testing::U8>(step), packet);
}

Bytes server_sends(const Bytes& packet) {
  return piece_of(Step::from_server, packet);
}

Bytes visit_of(const Packets& packets, const std::vector<Bytes>& pieces) {
  return testing::fields(byte_of(packets.version()), join(pieces));
}

Bytes long_visit_of(const Packets& packets, std::vector<Bytes> pieces) {
  for (const Step step : {Step::tick, Step::watch_in_place, Step::tick, Step::watch_on_stage,
                          Step::tick, Step::leave_replay, Step::store_recording}) {
    pieces.push_back(piece_of(step));
  }
  return visit_of(packets, pieces);
}

Bytes padded(const Packets& packets, Step step, const Bytes& before, const Bytes& after) {
  const auto with_zeros = [&](std::size_t count) {
    return testing::fields(before, testing::zeros(count), after);
  };
  Visit visit{packets.version()};
  std::size_t zeros = 64;
  while (zeros > 0 && !visit.take(step, with_zeros(zeros))) {
    --zeros;
  }
  return piece_of(step, with_zeros(zeros > 0 || visit.take(step, with_zeros(0)) ? zeros : 64));
}

}  // namespace afterimage::fuzz
