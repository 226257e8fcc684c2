// Whatever arrives as a stream or a datagram, and the packets that come before the play phase.

#include "minecraft/frames.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <tuple>

#include <afterimage/receiver.hpp>
#include <afterimage/replicator.hpp>

#include "api/framing.hpp"
#include "api/values.hpp"
#include "input.hpp"
#include "minecraft/inbound/mcpr.hpp"
#include "minecraft/inbound/passage.hpp"
#include "minecraft/login/encryption.hpp"
#include "minecraft/login/forwarding.hpp"
#include "minecraft/login/handshake.hpp"
#include "minecraft/outbound/zip_writer.hpp"
#include "protocol/inbound/packets.hpp"
#include "recordings.hpp"
#include "support/games.hpp"

namespace afterimage::fuzz {
namespace {

// Minecraft's frames.

minecraft::Zlib& frames_zlib() {
  static minecraft::Zlib zlib;
  return zlib;
}

/// Up to the first fault, which is an empty packet.
std::vector<Bytes> packets_in(ByteView stream, bool compressed, std::size_t stride) {
  constexpr std::size_t most = 1 << 16;
  minecraft::FrameReader reader{frames_zlib(), most};
  if (compressed) {
    reader.start_compression();
  }
  std::vector<Bytes> packets;
  for (ByteReader in{stream}; !in.done();) {
    reader.append(in.raw(std::min(stride, in.rest().size())));
    auto packet = reader.next();
    for (; packet && *packet; packet = reader.next()) {
      expect(!(*packet)->empty() && (*packet)->size() <= most);
      packets.push_back(copy_of(**packet));
    }
    if (!packet) {
      packets.emplace_back();
      break;
    }
  }
  return packets;
}

Bytes stream_of(const std::vector<Bytes>& packets, bool compressed) {
  minecraft::FrameWriter writer{frames_zlib()};
  if (compressed) {
    writer.start_compression(32);
  }
  for (const Bytes& packet : packets) {
    must(writer.write(packet));
  }
  return copy_of(writer.view());
}

void check_stream(ByteView input) {
  const std::uint8_t choice = take_byte(input);
  const bool compressed = choice % 2 == 1;
  std::vector<Bytes> packets = packets_in(input, compressed, input.size());
  expect(packets_in(input, compressed, 1U + choice / 2U) == packets);
  std::erase(packets, Bytes{});
  expect(packets_in(stream_of(packets, compressed), compressed, 4096) == packets);
}

Seeds stream_seeds() {
  const std::vector<Bytes> packets = testing::Packets{770}.joining();
  return {testing::fields(false, stream_of(packets, false)),
          testing::fields(true, stream_of(packets, true))};
}

// The plugin API's frames, and the values of a push.

void write_body(const plugin::Body& body, Feed& feed) {
  const Result<Uuid> uuid = api::read_uuid(body.uuid());
  const Result<Actor> actor = api::read(body.actor(), uuid.value_or(Uuid{}));
  const Result<Sample> sample = api::read(body.sample());
  if (!uuid || !actor || !sample) {
    return;
  }
  const ActorId id = feed.add(*actor, *sample);
  for (const plugin::Track& track : body.tracks()) {
    if (const Result<Value<ActorId>> value = api::read(track, feed)) {
      feed.set(id, track.name(), *value);
    }
  }
}

void write_changes(const plugin::Changes& changes, Feed& feed) {
  for (const plugin::Section& section : changes.sections()) {
    if (const Result<SectionPtr> ground = api::read(section); ground && *ground) {
      const BlockPos at = api::read(section.at());
      feed.load({at.x, at.y, at.z}, *ground);
    }
  }
  for (const plugin::BlockChange& change : changes.blocks()) {
    feed.block(api::read(change.at()), change.became(), change.was());
  }
  for (const plugin::Body& body : changes.bodies()) {
    write_body(body, feed);
  }
  for (const plugin::Mark& message : changes.marks()) {
    if (Result<Mark> mark = api::read(message, feed)) {
      feed.mark(*std::move(mark));
    }
  }
}

void check_requests(ByteView input) {
  const google::protobuf::LogSilencer silence;
  Feed feed;
  Recorder recorder{feed, BlockPos{}, {.max_duration = std::chrono::minutes{1}}};
  must(recorder.watch(40));
  api::Unframer unframer;
  plugin::Request request;
  for (const Bytes& piece : split(input)) {
    unframer.add(piece);
    Result<bool> whole = unframer.next(request);
    for (; whole && *whole; whole = unframer.next(request)) {
      for (const plugin::Changes& changes : request.push().worlds()) {
        write_changes(changes, feed);
      }
      std::ignore = feed.commit(Tick{request.push().tick()});
      std::ignore = api::read(request.record());
    }
    if (!whole) {
      break;
    }
  }
  if (const Result<Replay> replay = recorder.stop(); replay && !replay->actors().empty()) {
    expect_storable(*replay);
  }
}

Seeds request_seeds() {
  const std::string uuid = testing::uuid_of(1).to_string();
  plugin::Request request;
  plugin::Changes& changes = *request.mutable_push()->add_worlds();
  changes.add_sections()->add_palette("minecraft:stone");
  changes.add_blocks()->set_became("minecraft:air");
  plugin::Body& body = *changes.add_bodies();
  body.set_uuid(uuid);
  body.mutable_actor()->set_name("Ann");
  *body.mutable_sample()->mutable_position() = api::write({1, 2, 3});
  body.mutable_sample()->set_yaw(90);
  plugin::Track& track = *body.add_tracks();
  track.set_name("score");
  track.set_number(3);
  plugin::Mark& mark = *changes.add_marks();
  mark.set_kind(marks::ping);
  mark.set_actor(uuid);
  mark.add_numbers(40);

  const Bytes first = must(api::frame(request));
  request.mutable_push()->set_tick(3);
  const Bytes second = must(api::frame(request));
  request.mutable_record()->set_max_seconds(60);
  return {first, testing::fields(first, second), must(api::frame(request))};
}

// A .mcpr file. The pieces are the files in its ZIP, and the ZIP itself is libzip's to read.

Bytes zip_of(const std::vector<Bytes>& pieces) {
  constexpr std::array names{"metaData.json", "recording.tmcpr", "markers.json",
                             "recording.tmcpr.crc32"};
  std::vector<minecraft::ZipEntry> entries;
  for (std::size_t i = 0; i < std::min(names.size(), pieces.size()); ++i) {
    entries.push_back({names[i], [rest = ByteView{pieces[i]}]() mutable -> Result<ByteView> {
                         return std::exchange(rest, {});
                       }});
  }
  Bytes zip;
  must(write_zip(entries, [&](std::uint64_t offset, ByteView bytes) -> Result<> {
    zip.resize(std::max(zip.size(), offset + bytes.size()));
    std::ranges::copy(bytes, zip.data() + offset);
    return {};
  }));
  return zip;
}

Result<minecraft::McprImport> import_pieces(ByteView input) {
  return minecraft::import_mcpr(as_file(zip_of(split(input))),
                                {.recorder = {.max_duration = std::chrono::minutes{1}}});
}

void check_mcpr(ByteView input) {
  if (const auto imported = import_pieces(input)) {
    expect_storable(imported->replay);
  }
}

Seeds mcpr_seeds() {
  using testing::I32;
  Seeds seeds;
  for (const minecraft::Version& version : minecraft::Version::all()) {
    const testing::Packets packets{version.protocol()};
    std::vector<Bytes> sent = packets.joining();
    sent.insert(sent.end(), {packets.listing(1, "Ann"), packets.spawn(1, "player"),
                             packets.step(1, 4096), packets.respawn("minecraft:the_nether", 1),
                             packets.position({1, 2, 3}), packets.spawn(2, "arrow")});
    Bytes recording;
    for (int time = 0; const Bytes& packet : sent) {
      recording =
          testing::fields(recording, I32{time += 40}, I32{static_cast<int>(packet.size())}, packet);
    }
    Seeds files = texts(
        {fmt::format(R"({{"protocol":{},"date":5,"duration":0,"serverName":"s"}})",
                     version.protocol()),
         as_text(recording),
         R"([{"realTimestamp":300,"value":{"name":"m","position":{"x":1,"y":2,"z":3}}}])", "1"});
    seeds.push_back(join(files));
    expect(must(import_pieces(seeds.back())).unread.empty());
  }
  return seeds;
}

// The login: each packet is tried as every one of its packets.

constexpr std::int32_t question_id = 7;
constexpr std::string_view forwarding_secret = "secret";

void check_identity(const minecraft::Identity& identity) {
  const Bytes answer = minecraft::velocity::answer(question_id, identity, forwarding_secret);
  std::ignore = minecraft::velocity::read_answer(answer, question_id, forwarding_secret);
  // Nothing in an identity can add a field to the host, and so speak for somebody else.
  const std::string host = minecraft::bungee::forwarding_host("host", identity, "token");
  expect(must(minecraft::bungee::read_host(host, "token")).uuid == identity.uuid);
}

void check_login(ByteView input) {
  // Logins are read in versions that we do not otherwise know.
  const std::int32_t protocol = 4 * take_byte(input) + 3;
  if (const auto handshake = minecraft::read_handshake(input)) {
    expect(minecraft::read_handshake(handshake_packet(*handshake))->port == handshake->port);
    std::ignore = minecraft::bungee::read_host(handshake->host, "token");
  }
  if (const auto name = minecraft::read_login_start(protocol, input)) {
    const Bytes restated = minecraft::restated_login_start(protocol, input, {.name = "Ann"});
    expect(minecraft::read_login_start(protocol, restated) == "Ann");
  }
  std::ignore = minecraft::velocity::read_question(input);
  std::ignore = minecraft::velocity::read_answer(input, question_id, forwarding_secret);
  minecraft::Passage{minecraft::Version::find(protocol)}.hear_server(input);

  minecraft::PacketReader in{input};
  if (const minecraft::Identity identity = read_profile(in); in.done()) {
    check_identity(identity);
  }
  if (const auto identity = minecraft::profile_from_json(as_text(input))) {
    check_identity(*identity);
  }
  if (const auto identity = minecraft::bungee::read_host(as_text(input))) {
    check_identity(*identity);
  }
  if (static const auto key = must(minecraft::ServerKey::generate());
      as_text(input).starts_with(1)) {
    expect(!minecraft::Challenge{key, protocol}.read_response(input));
  }
}

Seeds login_seeds() {
  using testing::fields;
  const minecraft::Identity ann{
      testing::uuid_of(1), "Ann", "10.0.0.1", {{"textures", "skin", "signature"}}};
  const std::string host = minecraft::bungee::forwarding_host("host", ann, "token");
  minecraft::PacketWriter profile;
  write_profile(profile, ann);
  Seeds seeds =
      texts({host, fmt::format(R"({{"id":"{}","name":"Ann","properties":{}}})",
                               ann.uuid.to_string(), properties_to_json(ann.properties))});
  seeds.insert(seeds.end(), {minecraft::handshake_packet({771, host, 25565}),
                             fields(0, "Ann", ann.uuid), minecraft::velocity::question(question_id),
                             minecraft::velocity::answer(question_id, ann, forwarding_secret),
                             profile.take(), fields(1, "secret", "token"), fields(3, 256)});
  for (Bytes& seed : seeds) {
    seed.insert(seed.begin(), 771 / 4);
  }
  return seeds;
}

// Netcode: each piece goes to both ends of a connection that is under way.

class Chase {
 public:
  Chase() { feed_.add(testing::entity("crate", "crate"), testing::at(3)); }

  Replicator& replicator() { return replicator_; }

  ByteView next_snapshot() {
    const auto moved = static_cast<double>((++tick_).count);
    feed_.update(viewer_, {.position = {moved / 4, 0, moved}, .yaw = static_cast<float>(moved)});
    if (tick_.count == 3) {
      feed_.remove(runner_);
    }
    must(feed_.commit(tick_));
    return replicator_.snapshot();
  }

 private:
  Feed feed_;
  ActorId viewer_ = feed_.add(testing::player("Ann"), testing::at(0));
  ActorId runner_ = feed_.add(testing::player("Bob"), testing::at(200));
  Replicator replicator_{feed_, viewer_};
  Tick tick_;
};

void check_datagrams(ByteView input) {
  constexpr std::size_t most = 64;
  Chase chase;
  Receiver receiver{20, {.max_actors = most}};
  for (const Bytes& piece : split(input)) {
    std::ignore = receiver.receive(piece);
    const std::span<const Replica> replicas = receiver.advance(std::chrono::milliseconds{40});
    expect(replicas.size() <= most);
    for (const Replica& replica : replicas) {
      const auto [x, y, z] = replica.sample.position;
      expect(std::isfinite(x + y + z + replica.sample.yaw));
    }
    expect(!chase.next_snapshot().empty());
    std::ignore = chase.replicator().acknowledge(piece);
  }
}

Seeds datagram_seeds() {
  Chase chase;
  Receiver receiver{20};
  std::vector<Bytes> snapshots;
  std::vector<Bytes> acknowledgements;
  for (int tick = 0; tick < 8; ++tick) {
    must(receiver.receive(snapshots.emplace_back(copy_of(chase.next_snapshot()))));
    must(chase.replicator().acknowledge(
        acknowledgements.emplace_back(copy_of(receiver.acknowledgement()))));
  }
  return {join(snapshots), join(acknowledgements)};
}

}  // namespace

Target frames() {
  return {{check_stream, stream_seeds},
          {check_requests, request_seeds},
          {check_mcpr, mcpr_seeds},
          {check_login, login_seeds},
          {check_datagrams, datagram_seeds}};
}

}  // namespace afterimage::fuzz
