// A 64-tick shooter that is not Minecraft: sixteen bots and their server, over a bad network, in
// one process and in simulated time. server.cpp and client.cpp are what a game has to write.

#include <charconv>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/adapter_file.hpp>
#include <afterimage/file.hpp>

#include "client.hpp"
#include "records.hpp"
#include "server.hpp"

namespace {

using namespace afterimage;
using namespace std::chrono_literals;

constexpr std::string_view usage = R"(usage:
  arena play REPLAY CLIP [SEED [TICK]]  play 30 s into two .aimg files, with a desync at TICK
  arena check FILE                      simulate it again, and exit 1 if any tick differs
  arena seek FILE TICK                  show the game after a seek to TICK
  arena run FILE TICK                   show the game after playing up to TICK
)";

constexpr std::int64_t match_ticks = std::int64_t{30} * arena::tick_rate;

/// An exit status.
using Outcome = Result<int>;

Outcome play(Adapter adapter, std::string_view replay, std::string_view clip, unsigned seed,
             std::optional<Tick> glitch) {
  if (glitch >= Tick{match_ticks}) {
    return fail(Errc::invalid, "the match ends at tick " + std::to_string(match_ticks - 1));
  }
  arena::Dice dice{seed};
  std::vector<arena::Connection> connections;
  std::vector<arena::Client> clients;
  connections.reserve(arena::seats);  // The clients point into it.
  clients.reserve(arena::seats);
  for (std::size_t seat = 0; seat < arena::seats; ++seat) {
    clients.emplace_back(seat, connections.emplace_back(50ms * (seat % 5), dice), dice);
  }
  arena::Server server{std::move(adapter), connections};

  Result<> played;
  for (Tick now; played && now.count < match_ticks; ++now) {
    if (now.count == match_ticks / 2) {
      server.want_clip();
    }
    played = server.tick(now, now == glitch);
    for (arena::Client& client : clients) {
      played = played.and_then([&] { return client.tick(now); });
    }
  }

  const auto save_as = [](std::string_view path) {
    return [path](const Replay& recording) {
      return save(recording, path).map([&](const Receipt& receipt) {
        std::cout << "Saved ticks " << receipt.first.count << " to " << receipt.last.count << " as "
                  << path << '\n';
      });
    };
  };
  return played.and_then([&] { return server.stop().and_then(save_as(replay)); })
      .and_then([&] { return server.clip().and_then(save_as(clip)); })
      .map([&] {
        std::cout << '\n'
                  << arena::seats << " players at " << arena::tick_rate
                  << " ticks a second. Each way, " << arena::loss_percent
                  << "% of packets are lost, and the rest take up to " << arena::jitter.count()
                  << " ms more.\n\n";
        print(std::cout, server.tallies());
        return 0;
      });
}

int report(const std::optional<Desync>& desync) {
  if (desync) {
    std::cout << "The simulation first differs at tick " << desync->tick.count << ".\n";
    return 1;
  }
  std::cout << "The simulation agrees at every tick.\n";
  return 0;
}

int show(const arena::Game& game) {
  std::cout << "checksum " << game.checksum() << '\n' << std::fixed << std::setprecision(3);
  for (std::size_t seat = 0; seat < arena::seats; ++seat) {
    const arena::Fighter& fighter = game.fighters[seat];
    const auto [x, y, z] = fighter.position;
    std::cout << arena::name_of(seat) << " at " << x << ' ' << y << ' ' << z << " health "
              << fighter.health << " frags " << fighter.frags << '\n';
  }
  return 0;
}

std::optional<unsigned> number_in(std::string_view word) {
  unsigned number = 0;
  const auto [rest, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  const bool whole = error == std::errc{} && rest == word.data() + word.size();
  return whole ? std::optional{number} : std::nullopt;
}

/// Absent if they are not a command.
std::optional<Outcome> run(const std::vector<std::string_view>& words) {
  const std::string_view verb = words.empty() ? "" : words[0];
  std::vector<unsigned> numbers;
  for (std::size_t i = verb == "play" ? 3 : 2; i < words.size(); ++i) {
    const std::optional<unsigned> number = number_in(words[i]);
    if (!number) {
      return std::nullopt;
    }
    numbers.push_back(*number);
  }

  if (verb == "play" && words.size() >= 3 && numbers.size() <= 2) {
    const auto glitch = numbers.size() == 2 ? std::optional{Tick{numbers[1]}} : std::nullopt;
    return load_adapter(ARENA_ADAPTER).and_then([&](const Adapter& adapter) {
      return play(adapter, words[1], words[2], numbers.empty() ? 1 : numbers[0], glitch);
    });
  }
  if (verb == "check" && words.size() == 2) {
    return load(words[1]).and_then(arena::simulate_again).map(report);
  }
  if ((verb == "seek" || verb == "run") && words.size() == 3) {
    const auto game_at = [&](const Replay& replay) {
      return arena::game_at(replay, Tick{numbers[0]}, verb == "seek");
    };
    return load(words[1]).and_then(game_at).map(show);
  }
  return std::nullopt;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory throws.
int main(int argc, char** argv) {
  const std::optional<Outcome> outcome = run({argv + 1, argv + argc});
  if (!outcome) {
    std::cerr << usage;
    return 2;
  }
  if (!*outcome) {
    std::cerr << "error: " << outcome->error().message << '\n';
  }
  return outcome->value_or(1);
}
