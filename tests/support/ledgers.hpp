#pragma once

// A game whose whole state is one number for each channel, which any record that is lost, repeated
// or out of order would change.

#include <cstdint>
#include <cstring>
#include <list>
#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <afterimage/channel.hpp>
#include <afterimage/feed.hpp>

namespace afterimage::testing {

/// Those that are zero are left out.
using Balances = std::map<std::string, std::uint64_t, std::less<>>;

inline void book(std::uint64_t& balance, const ChannelRecord& record) {
  if (record.keyframe) {
    std::memcpy(&balance, record.bytes.data(), sizeof balance);
  } else if (!record.cancelled) {
    balance = balance * 31 + record.type + 1;
    for (const std::uint8_t byte : record.bytes) {
      balance = balance * 31 + byte;
    }
  }
}

struct Ledger {
  /// With no interval it has no keyframes.
  Ledger(Feed& feed, std::string channel_name, std::optional<std::chrono::seconds> interval)
      : name{std::move(channel_name)},
        keyed{interval},
        channel{
            feed, name,
            keyed ? ChannelOptions{[this](Channel&) { state(); }, *interval} : ChannelOptions{}} {}

  void state() {
    channel.write(0, {reinterpret_cast<const std::uint8_t*>(&balance), sizeof balance});
  }

  void enter(std::uint32_t type, const std::vector<std::uint8_t>& bytes = {},
             bool cancelled = false) {
    book(balance, {.type = type, .bytes = bytes, .cancelled = cancelled});
    channel.write(type, bytes, cancelled);
  }

  std::string name;
  bool keyed;
  std::uint64_t balance = 0;
  Channel channel;
};

/// Keeps the balances of the channels that it is played.
struct Auditor : Sink {
  bool wants(std::string_view channel) const override { return channel != unwanted; }

  void reset(std::string_view channel) override {
    balances.erase(std::string{channel});
    ++resets;
  }

  void record(const ChannelRecord& record) override {
    std::uint64_t& balance = balances[std::string{record.channel}];
    book(balance, record);
    if (balance == 0) {
      balances.erase(std::string{record.channel});
    }
    ++records;
  }

  std::string unwanted;
  Balances balances;
  int resets = 0;
  int records = 0;
};

/// Three ledgers at 64 ticks a second, from tick -100: `quick` has a keyframe each second, `slow`
/// each three, and `log` none. Ticks are skipped, and balances changed with no record.
struct Bank {
  explicit Bank(std::uint32_t seed) : random{seed} {
    ledgers.emplace_back(feed, "quick", std::chrono::seconds{1});
    ledgers.emplace_back(feed, "slow", std::chrono::seconds{3});
    ledgers.emplace_back(feed, "log", std::nullopt);
  }

  Result<> run(int commits) {
    Result<> result;
    for (; result && commits > 0; --commits, ++now) {
      for (; !truth.empty() && random() % 20 == 0; ++now) {
        truth[now] = truth.at(now - 1);
      }
      Balances& balances = truth[now];
      for (Ledger& ledger : ledgers) {
        trade(ledger);
        if (ledger.balance != 0) {
          balances[ledger.name] = ledger.balance;
        }
      }
      result = feed.commit(now);
    }
    return result;
  }

  void trade(Ledger& ledger) {
    while (random() % 2 == 0) {
      const std::vector<std::uint8_t> bytes(random() % 900, static_cast<std::uint8_t>(random()));
      ledger.enter(static_cast<std::uint32_t>(random()), bytes, random() % 8 == 0);
    }
    if (ledger.keyed && random() % 150 == 0) {
      ledger.balance = random();
      ledger.channel.request_keyframe();
    }
    ledger.channel.checksum(ledger.balance);
  }

  Recorder record() {
    Recorder recorder{feed, {}};
    for (const Ledger& ledger : ledgers) {
      recorder.follow(ledger.channel);
    }
    return recorder;
  }

  std::mt19937 random;
  Feed feed{64};
  std::list<Ledger> ledgers;
  Tick now{-100};
  std::map<Tick, Balances> truth;
};

}  // namespace afterimage::testing
