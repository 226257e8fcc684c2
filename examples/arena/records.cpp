#include "records.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <afterimage/playback.hpp>

namespace arena {
namespace {

using afterimage::ChannelRecord;

/// A tick has its hits, then its inputs. Each record is a value as it lies in memory, which will do
/// for an example; a real game fixes its byte order.
enum RecordType : std::uint8_t { hit_record, inputs_record, fighters_record };

template <class T>
using BytesOf = std::array<std::uint8_t, sizeof(T)>;

template <class T>
void write(afterimage::Channel& channel, RecordType type, const T& value) {
  channel.write(type, std::bit_cast<BytesOf<T>>(value));
}

template <class T>
void read(const ChannelRecord& record, T& value) {
  BytesOf<T> bytes{};
  std::copy_n(record.bytes.begin(), std::min(record.bytes.size(), bytes.size()), bytes.begin());
  value = std::bit_cast<T>(bytes);
}

/// A game that its records drive.
struct Rerun {
  void take(const ChannelRecord& record) {
    if (record.type == fighters_record) {
      read(record, game.fighters);
    } else if (record.type == hit_record) {
      read(record, orders.hits.emplace_back());
    } else if (record.type == inputs_record) {
      read(record, orders.inputs);
      game.step(std::exchange(orders, {}));
    }
  }

  void take_all(std::span<const ChannelRecord> records) {
    for (const ChannelRecord& record : records) {
      take(record);
    }
  }

  Game game;
  Orders orders;
};

}  // namespace

void write_orders(afterimage::Channel& channel, const Orders& orders) {
  for (const Hit& hit : orders.hits) {
    write(channel, hit_record, hit);
  }
  write(channel, inputs_record, orders.inputs);
}

void write_keyframe(afterimage::Channel& channel, const Game& game) {
  write(channel, fighters_record, game.fighters);
}

afterimage::Result<std::optional<afterimage::Desync>> simulate_again(
    const afterimage::Replay& replay) {
  Rerun rerun;
  return find_desync(replay, channel_name,
                     {.restore = [&](auto keyframe) { rerun.take_all(keyframe); },
                      .step = [&](Tick /*tick*/, auto records) { rerun.take_all(records); },
                      .checksum = [&] { return rerun.game.checksum(); }});
}

afterimage::Result<Game> game_at(const afterimage::Replay& replay, Tick tick, bool by_seeking) {
  if (tick < replay.first_tick() || tick > replay.last_tick()) {
    return afterimage::fail(afterimage::Errc::invalid, "the recording does not have that tick");
  }
  Rerun rerun;
  afterimage::Dispatcher dispatcher{channel_name};
  dispatcher.on_reset([&] { rerun = {}; });
  for (const RecordType type : {hit_record, inputs_record, fighters_record}) {
    dispatcher.on(type, [&](const ChannelRecord& record) { rerun.take(record); });
  }

  afterimage::Playback playback{replay, dispatcher};
  afterimage::Result<> played = playback.advance({});
  if (by_seeking) {
    played = playback.seek(replay.last_tick()).and_then([&] { return playback.seek(tick); });
  }
  while (!by_seeking && played && playback.tick() < tick) {
    played = playback.advance(tick_time);
  }
  return played.map([&] { return rerun.game; });
}

}  // namespace arena
