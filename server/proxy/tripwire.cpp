#include "proxy/tripwire.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <spdlog/spdlog.h>

#include "wording.hpp"

namespace afterimage::proxy {
namespace {

using namespace std::chrono_literals;

// The kinds of their captures.
constexpr std::string_view death = "death";
constexpr std::string_view combat_quit = "combat_quit";
constexpr std::string_view command = "command";

/// What a client can type.
constexpr std::size_t longest_command = std::size_t{3} * 256;

}  // namespace

void Tripwire::fought(const Uuid& attacker, const Uuid& victim, Time now) {
  std::erase_if(last_blows_,
                [&](const auto& blow) { return now - blow.second > triggers_->combat; });
  last_blows_[attacker] = last_blows_[victim] = now;
}

void Tripwire::died(const Uuid& player, Time now) {
  last_blows_.erase(player);
  if (triggers_->death) {
    fire({death, player, now}, player, {.after = triggers_->after_death});
  }
}

void Tripwire::left(const Uuid& player, Time now) {
  const auto blow = last_blows_.extract(player);
  if (triggers_->combat_quit && blow && now - blow.mapped() <= triggers_->combat) {
    // Others are told a moment later, and only then is the player gone.
    fire({combat_quit, player, now}, player, {.after = 1s});
  }
}

void Tripwire::commanded(const Actor& player, std::string_view line, Time now) {
  if (triggers_->commands.empty() || line.size() > longest_command) {
    return;
  }
  std::string verb;
  std::string name;
  std::istringstream{std::string{line}} >> verb >> name;
  // Bukkit also takes a command under its plugin's name, as in `reports:report`.
  const auto is_typed = [&](const std::string& trigger) {
    return boost::iequals(verb, trigger) || boost::iends_with(verb, ":" + trigger);
  };
  const std::optional<Uuid> subject = studio_->player_named(name);
  if (subject && std::ranges::any_of(triggers_->commands, is_typed)) {
    CaptureOptions options;
    options.header.attributes = {{"by", player.name}, {"command", std::string{line}}};
    fire({command, player.uuid, now}, *subject, std::move(options));
  }
}

/// Each kind is counted apart, so that a flood of reports cannot keep a death from being saved.
bool Tripwire::allow(const Firing& firing) {
  while (!last_minute_.empty() && firing.at - last_minute_.front().at >= 1min) {
    last_minute_.pop_front();
  }
  std::size_t in_all = 0;
  std::size_t by_player = 0;
  for (const Firing& earlier : last_minute_) {
    in_all += earlier.kind == firing.kind ? 1U : 0U;
    by_player += earlier.kind == firing.kind && earlier.by == firing.by ? 1U : 0U;
  }
  return in_all < triggers_->per_minute && by_player < triggers_->per_player;
}

void Tripwire::fire(const Firing& firing, const Uuid& subject, CaptureOptions options) {
  if (!allow(firing)) {
    ++vitals_->captures_limited;
    return;
  }
  last_minute_.push_back(firing);
  options.header.kind = firing.kind;
  if (const Result<> asked = studio_->capture(subject, std::move(options)); !asked) {
    ++vitals_->captures_failed;
    spdlog::warn("a capture was not saved: {}", printable(asked.error().message));
  }
}

}  // namespace afterimage::proxy
