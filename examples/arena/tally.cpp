#include "tally.hpp"

#include <cmath>
#include <iomanip>
#include <set>
#include <string>

namespace arena {
namespace {

constexpr std::array<std::string_view, intents> intent_names{
    "Aimed true", "Through a wall", "From a false origin", "From too far back"};
constexpr std::uint64_t udp_and_ipv4_headers = 28;

double ratio(std::uint64_t bytes, std::uint64_t updates) {
  return static_cast<double>(bytes) / static_cast<double>(updates);
}

}  // namespace

void print(std::ostream& out, const Tallies& tallies) {
  const auto row = [&](std::string_view label, auto cell) {
    out << std::left << std::setw(44) << label << std::right;
    for (const auto& [lag, tally] : tallies) {
      out << std::setw(7) << cell(tally);
    }
    out << '\n';
  };
  out << std::fixed << std::setprecision(2) << std::left << std::setw(44) << "Round trip, ms";
  for (const auto& [lag, tally] : tallies) {
    out << std::right << std::setw(7) << lag.count();
  }
  out << "\n\n";

  for (std::size_t intent = 0; intent < intents; ++intent) {
    std::set<std::string_view> outcomes;
    for (const auto& [lag, tally] : tallies) {
      for (const auto& [outcome, count] : tally.shots[intent]) {
        outcomes.insert(outcome);
      }
    }
    for (const std::string_view outcome : outcomes) {
      row(std::string{intent_names[intent]}.append(": ").append(outcome), [&](const Tally& t) {
        return t.shots[intent].contains(outcome) ? t.shots[intent].at(outcome) : 0;
      });
    }
  }
  row("Void, as the shooter had died", [](const Tally& t) { return t.void_shots; });
  row("Aimed true, and no hit without rewinding", [](const Tally& t) { return t.needed_rewind; });
  row("Furthest from what was seen, mm",
      [](const Tally& t) { return std::lround(t.worst_error * 1000); });
  row("Corrections: strayed", [](const Tally& t) { return t.strayed; });
  row("Corrections: too fast", [](const Tally& t) { return t.too_fast; });

  out << '\n';
  row("Entity updates sent", [](const Tally& t) { return t.updates; });
  row("Bytes per entity update", [](const Tally& t) { return ratio(t.snapshot_bytes, t.updates); });
  row("  with acknowledgements",
      [](const Tally& t) { return ratio(t.snapshot_bytes + t.acknowledgement_bytes, t.updates); });
  row("  and each snapshot's UDP and IPv4 headers", [](const Tally& t) {
    const std::uint64_t headers = udp_and_ipv4_headers * t.snapshots;
    return ratio(t.snapshot_bytes + t.acknowledgement_bytes + headers, t.updates);
  });
  out << "\nThat is every byte of every snapshot, lost ones too, over the updates in them of "
         "actors\n"
         "that had changed. The game's own commands and corrections are not counted.\n";
}

}  // namespace arena
