#include "monitor/metrics.hpp"

#include <array>
#include <numeric>
#include <string_view>

#include <fmt/format.h>

namespace afterimage::monitor {
namespace {

struct Count {
  std::string_view name;  ///< A counter's ends in `_total`.
  std::uint64_t Vitals::* value;
  std::string_view help;
};

constexpr auto counts = std::to_array<Count>({
    {"players", &Vitals::players, "Players being relayed."},
    {"viewers", &Vitals::viewers, "Players watching a recording."},
    {"plugins", &Vitals::plugins, "Plugins connected to the API."},
    {"black_box_bytes", &Vitals::ring_bytes,
     "Memory for the black box's motion, marks and changes."},
    {"black_box_ground_bytes", &Vitals::ground_bytes,
     "Memory for the black box's unloaded ground."},
    {"forwarded_packets_total", &Vitals::forwarded_packets, "Packets relayed."},
    {"unread_packets_total", &Vitals::unread_packets, "Packets relayed but not understood."},
    {"captures_saved_total", &Vitals::captures_saved, "Captures that reached a disk."},
    {"captures_failed_total", &Vitals::captures_failed, "Captures that were lost."},
    {"captures_limited_total", &Vitals::captures_limited, "Triggers that came too often."},
    {"connections_dropped_total", &Vitals::connections_dropped,
     "Peers dropped for falling behind."},
    {"logins_refused_total", &Vitals::logins_refused, "Logins that were not vouched for."},
});
static_assert(sizeof(Vitals) == counts.size() * sizeof(std::uint64_t), "each vital is a metric");

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP afterimage_{0} {1}\n# TYPE afterimage_{0} {2}\n", name, help, type);
}

template <class T>
std::string metric(std::string_view name, std::string_view help, T value) {
  return heading(name, name.ends_with("_total") ? "counter" : "gauge", help) +
         fmt::format("afterimage_{} {}\n", name, value);
}

std::string histogram(const TickTimes& ticks) {
  std::string text = heading("tick_seconds", "histogram", "The work of each 50 ms tick.");
  auto up_to = ticks.counts;
  std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
  for (std::size_t i = 0; i < up_to.size(); ++i) {
    text += fmt::format(
        "afterimage_tick_seconds_bucket{{le=\"{}\"}} {}\n",
        i < TickTimes::bounds.size() ? fmt::to_string(TickTimes::bounds[i]) : "+Inf", up_to[i]);
  }
  return text + fmt::format("afterimage_tick_seconds_sum {}\nafterimage_tick_seconds_count {}\n",
                            ticks.seconds, up_to.back());
}

}  // namespace

std::string exposition(const Readings& readings) {
  std::string text = histogram(readings.ticks);
  text += metric("loop_cpu_seconds_total", "Processor time of the thread that serves.",
                 readings.loop_cpu_seconds);
  for (const auto& [name, value, help] : counts) {
    text += metric(name, help, readings.vitals.*value);
  }
  return text;
}

}  // namespace afterimage::monitor
