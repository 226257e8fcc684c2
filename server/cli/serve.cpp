#include <csignal>
#include <cstdio>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <afterimage/file.hpp>
#include <afterimage/store.hpp>

#include "api/api.hpp"
#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "crew.hpp"
#include "login/gate.hpp"
#include "minecraft/version.hpp"
#include "monitor/monitor.hpp"
#include "proxy/proxy.hpp"
#include "studio.hpp"
#include "theatre/theatre.hpp"
#include "viewing/programme.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

using viewing::Programme;

void prepare_process() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("afterimage"));
  spdlog::set_pattern("%Y-%m-%d %T %^%l%$: %v");
  // OpenSSL writes to its sockets with no guard against a peer that has gone.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // A relayed player takes two descriptors, and the usual soft limit is 1,024.
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

/// As far as can be told without looking names up.
bool relays_to_itself(const Settings& settings) {
  const auto is_here = [](const std::string& host) {
    return host == "127.0.0.1" || host == "localhost" || host == "0.0.0.0" || host == "::";
  };
  const Address& listen = settings.listen;
  const std::optional<Address>& upstream = settings.upstream;
  return upstream && upstream->port == listen.port &&
         (upstream->host == listen.host || (is_here(upstream->host) && is_here(listen.host)));
}

/// About settings that are allowed, and are seldom what was meant.
void warn_of_doubts(const Settings& settings) {
  const bool is_offline = settings.login.mode == LoginSettings::Mode::offline;
  for (const std::string& entry : settings.staff) {
    const std::optional<Uuid> uuid = Uuid::parse(entry);
    if (is_offline && uuid && uuid->bytes[6] >> 4 != 3) {
      spdlog::warn("nobody will be {}: theirs are the UUIDs of offline mode, so give a name",
                   entry);
    } else if (!is_offline && !uuid) {
      spdlog::warn("whoever has the name {} is staff, and names change hands: give a UUID",
                   printable(entry));
    }
  }
  if (settings.upstream && !is_offline &&
      settings.forwarding.mode == ForwardingSettings::Mode::none) {
    spdlog::warn("forwarding.mode is not set, so the server is not told who its players are");
  }
}

/// They are read into memory, so that no viewer waits for a disk.
Result<> add_recordings(Programme& programme, const StoreOptions& store,
                        const std::vector<Path>& names) {
  for (const Path& name : names) {
    Result<> added =
        open_recording({store.data, store.database}, name).and_then([&](const SourcePtr& source) {
          return source->read(0, source->size())
              .and_then([&](Bytes&& bytes) { return from_bytes(std::move(bytes), store.key); })
              .and_then(
                  [&](const Replay& replay) { return programme.add(name.stem().string(), replay); })
              .map_error(naming(name));
        });
    if (!added) {
      return added;
    }
  }
  return {};
}

void announce(const Settings& settings, const std::string& address) {
  if (settings.upstream) {
    spdlog::info("relaying to {}", settings.upstream->to_string());
    fmt::print("Join {} to play, with the black box on. Ctrl+C stops the proxy.\n", address);
  } else {
    fmt::print("Join {} with {}. Ctrl+C stops the theatre.\n", address,
               minecraft::Version::supported());
  }
  std::fflush(stdout);
}

Result<> add_api(Crew& crew, Venue& venue) {
  if (!venue.store) {
    return {};
  }
  return api::open(venue).map([&](ServicePtr&& api) { crew.add(std::move(api)); });
}

Result<> add_monitor(Crew& crew, const Venue& venue) {
  if (!venue.settings.metrics) {
    return {};
  }
  return monitor::Monitor::open(*venue.settings.metrics, venue.vitals, crew.tick_times())
      .map([&](std::unique_ptr<monitor::Monitor>&& monitor) {
        spdlog::info("metrics at http://{}/metrics", monitor->address().to_string());
        crew.add(std::move(monitor));
      });
}

Result<> run(Venue& venue) {
  Crew crew{venue};
  std::unique_ptr<login::Host> host =
      venue.settings.upstream ? proxy::open(venue) : theatre::open(venue);
  const auto admit = [&behind = *host](login::Arrival arrival) {
    behind.admit(std::move(arrival));
  };
  crew.add(std::move(host));

  std::string address;
  return login::Gate::open(venue, admit)
      .map([&](std::unique_ptr<login::Gate>&& gate) {
        address = gate->address();
        crew.add(std::move(gate));
      })
      .and_then([&] { return add_api(crew, venue); })
      .and_then([&] { return add_monitor(crew, venue); })
      .map([&] {
        announce(venue.settings, address);
        venue.loop.run(Service::period, [&] { return crew.tick(); }, [&] { crew.close(); });
      });
}

/// `store` may be null.
Result<> serve(const Settings& settings, net::Loop& loop, Store* store,
               const std::vector<Path>& files) {
  Vitals vitals;
  minecraft::Zlib zlib;
  std::mt19937_64 random{std::random_device{}()};
  Programme programme{settings, store};
  std::optional<Studio> studio;
  if (settings.upstream) {
    studio.emplace(settings, *store, vitals);
  }
  Venue venue{settings, loop, vitals, zlib, random, programme, store, studio ? &*studio : nullptr};
  return add_recordings(programme, settings.store, files).and_then([&] { return run(venue); });
}

}  // namespace

Result<> run_serve(const Settings& settings, const std::vector<Path>& files) {
  if (relays_to_itself(settings)) {
    return fail(Errc::invalid, "it would listen on " + settings.listen.to_string() +
                                   ", which is its own upstream: move one of them to another port");
  }
  prepare_process();
  warn_of_doubts(settings);
  net::Loop loop;
  if (!files.empty() && !settings.upstream && !settings.api) {
    return serve(settings, loop, nullptr, files);
  }
  StoreOptions options = settings.store;
  options.on_warning = [](std::string_view warning) { spdlog::warn("{}", printable(warning)); };
  return Store::open(std::move(options)).and_then([&](Store&& store) {
    return serve(settings, loop, &store, files);
  });
}

}  // namespace afterimage::cli
