#include "cli/config.hpp"

#include <algorithm>
#include <concepts>
#include <regex>

#include <boost/algorithm/string/predicate.hpp>

#include "cli/config_values.hpp"
#include "cli/inputs.hpp"
#include "disk.hpp"
#include "minecraft/login/identity.hpp"
#include "toml_depth.hpp"

namespace afterimage::cli {
namespace {

using Path = std::filesystem::path;

constexpr std::size_t max_config_size = std::size_t{1} << 20;

/// `target` is a `T`, or an optional one. Says whether there was a value to put in it.
template <class Target, class T>
bool lay_over(Target& target, const std::optional<T>& value) {
  if constexpr (std::same_as<Target, std::optional<T>>) {
    target = value ? value : target;
  } else {
    target = value.value_or(target);
  }
  return value.has_value();
}

/// A setting, and where it goes.
struct Setting {
  template <class Target, class T>
  Setting(std::string_view dotted_key, Target& target, const Sort<T>& sort)
      : key{dotted_key}, expected{sort.expected}, take{[&target, sort](const toml::node& node) {
          return lay_over(target, sort.parse(node));
        }} {}

  std::string_view key;
  std::string expected;
  std::function<bool(const toml::node& node)> take;
};

bool is_player(const std::string& word) {
  return minecraft::is_player_name(word) || Uuid::parse(word);
}

bool is_command(const std::string& word) {
  return !word.empty() && word.front() != '/' && word.find(' ') == std::string::npos;
}

bool is_filled(const std::string& word) {
  return !word.empty();
}

bool is_web_address(const std::string& url) {
  return url.size() <= 1024 &&
         std::regex_match(
             url, std::regex{R"(https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[^?#\s]*)?)"});
}

std::vector<Setting> settings_of(Config& config, const Path& folder) {
  const auto path = quoted<Path>("a path in quotes", [folder](const std::string& name) {
    return name.empty() ? std::nullopt : std::optional{folder / name};
  });
  const auto secret = text("text in quotes that is not empty", is_filled);
  const auto players = list_of(text("a player's name or UUID in quotes", is_player));
  Settings& to = config.settings;
  return {
      {"listen", to.listen, address()},
      {"upstream", to.upstream, address()},
      {"api", to.api, address()},
      {"metrics", to.metrics, address()},
      {"offline_mode", to.offline_mode, boolean()},
      {"data", to.store.data, path},
      {"database", to.store.database, text()},
      {"server", to.store.server, text()},
      {"key_file", config.key_file, path},
      {"adapter", config.adapter_file, path},
      {"staff", to.staff, players},
      {"own_captures", to.own_captures, boolean()},
      {"leave_to", to.leave_to, text()},

      {"login.mode", to.login.mode,
       choice<LoginSettings::Mode>({"offline", "online", "velocity", "bungeecord", "bungeeguard"})},
      {"login.session_server", to.login.session_server,
       text(R"(a URL such as "https://sessionserver.mojang.com")", is_web_address)},
      {"login.secret", to.login.secret, secret},
      {"login.secret_file", config.login_secret_file, path},
      {"login.proxies", to.login.proxies,
       list_of(
           quoted<Subnet>(R"(an IP address such as "10.0.0.5" or "10.0.0.0/24")", Subnet::parse))},

      {"forwarding.mode", to.forwarding.mode,
       choice<ForwardingSettings::Mode>({"none", "velocity", "bungeecord", "bungeeguard"})},
      {"forwarding.secret", to.forwarding.secret, secret},
      {"forwarding.secret_file", config.forwarding_secret_file, path},

      {"black_box.window", to.black_box.window, time_span("10s", "5m")},
      {"black_box.radius", to.black_box.radius, integer(8, 96)},
      {"black_box.vertical_margin", to.black_box.vertical_margin, integer(0, 96)},
      {"black_box.max_chunks", to.black_box.max_chunks, integer<std::size_t>(0, 2000)},
      {"black_box.max_entities", to.black_box.max_entities, integer<std::size_t>(0, 20'000)},
      {"black_box.max_size", to.black_box.max_bytes, byte_size("1MiB", "1GiB")},
      {"black_box.max_ground_size", to.black_box.max_ground_bytes, byte_size("0B", "1GiB")},
      {"black_box.hidden", to.hidden, players},
      {"black_box.system_messages", to.system_messages, boolean()},

      {"triggers.death", to.triggers.death, boolean()},
      {"triggers.after_death", to.triggers.after_death, time_span("0s", "60s")},
      {"triggers.combat_quit", to.triggers.combat_quit, boolean()},
      {"triggers.combat", to.triggers.combat, time_span("1s", "5m")},
      {"triggers.commands", to.triggers.commands,
       list_of(text(R"(one word with no slash, such as "report")", is_command))},
      {"triggers.per_player", to.triggers.per_player, integer<std::size_t>(1, 1000)},
      {"triggers.per_minute", to.triggers.per_minute, integer<std::size_t>(1, 10'000)},

      {"retention.max_age", to.store.retention.max_age, time_span("1m", "36500d")},
      {"retention.max_size", to.store.retention.max_bytes, byte_size("1MB", "1000TB")},
  };
}

auto fail_at(const toml::source_region& where, std::string_view message) {
  return fail(Errc::invalid, fmt::format("line {}: {}", where.begin.line, message));
}

/// A key that was added at the end of a file lands in its last section, so say where it belongs.
std::string unknown_key(const std::vector<Setting>& settings, const std::string& key) {
  const auto last_part = [](std::string_view dotted) {
    return dotted.substr(dotted.rfind('.') + 1);
  };
  std::vector<std::string> places;
  for (const Setting& setting : settings) {
    if (boost::iequals(last_part(setting.key), last_part(key))) {
      const std::size_t dot = setting.key.find('.');
      places.push_back(
          dot == std::string_view::npos
              ? fmt::format("{} above the first section", setting.key)
              : fmt::format("{} under [{}]", last_part(setting.key), setting.key.substr(0, dot)));
    }
  }
  return places.empty()
             ? "unknown key " + key
             : fmt::format("unknown key {} (there is {})", key, fmt::join(places, ", and "));
}

Result<> read_table(const std::vector<Setting>& settings, const toml::table& table,
                    const std::string& section) {
  for (const auto& [name, node] : table) {
    const std::string key = section + std::string{name.str()};
    const auto setting = std::ranges::find(settings, key, &Setting::key);
    const bool is_section = std::ranges::any_of(
        settings, [&](const Setting& other) { return other.key.starts_with(key + '.'); });

    if (is_section && node.is_table()) {
      if (Result<> read = read_table(settings, *node.as_table(), key + '.'); !read) {
        return read;
      }
    } else if (is_section) {
      return fail_at(name.source(), fmt::format("{0} must be a section: [{0}]", key));
    } else if (setting == settings.end() || name.str().find('.') != std::string_view::npos) {
      return fail_at(name.source(), unknown_key(settings, key));
    } else if (!setting->take(node)) {
      return fail_at(name.source(), fmt::format("{} must be {}", key, setting->expected));
    }
  }
  return {};
}

/// A key that the mode would ignore is refused too: whoever set it believes that it protects them.
Result<> check_mode(const toml::table& file, std::string_view section) {
  const auto keys = file[section];
  const std::string mode = keys["mode"].value_or("");
  const auto fault = [&](std::string_view key, std::string_view what) {
    return fail_at(keys[key].node()->source(), fmt::format("{}.{} {}", section, key, what));
  };

  const bool has_secret = keys["secret"] || keys["secret_file"];
  const bool needs_secret = mode == "velocity" || mode == "bungeeguard";
  if (keys["secret"] && keys["secret_file"]) {
    return fault("secret", "and secret_file cannot both be given");
  }
  if (needs_secret && !has_secret) {
    return fault("mode", "needs a secret or a secret_file beside it");
  }
  if (has_secret && !needs_secret) {
    return fault(keys["secret"] ? "secret" : "secret_file",
                 R"(is only for the modes "velocity" and "bungeeguard")");
  }
  if (keys["session_server"] && mode != "online") {
    return fault("session_server", R"(is only for the mode "online")");
  }
  if (keys["proxies"] && !keys["proxies"][0]) {
    return fault("proxies", "must have an address in it");
  }
  if (section == "login" && mode == "bungeecord" && !keys["proxies"]) {
    return fault("mode", "needs proxies beside it, since anyone can forge BungeeCord's forwarding");
  }
  return {};
}

/// The parser quotes what it saw, which must not be part of a secret or a password.
std::string_view describe(const toml::parse_error& error, std::string_view text) {
  for (std::size_t line = 1; line < error.source().begin.line; ++line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  text = text.substr(0, error.source().begin.column);
  return boost::contains(text, "secret") || boost::contains(text, "database")
             ? R"(it must be KEY = "TEXT", with a key that is not set already)"
             : error.description();
}

Result<Config> parse_config(std::string_view text, const Path& folder) {
  if (const Result<> shallow = check_toml_depth(text); !shallow) {
    return fail(shallow.error());
  }
  try {
    const toml::table file = toml::parse(text);
    Config config;
    return read_table(settings_of(config, folder), file, "")
        .and_then([&] { return check_mode(file, "login"); })
        .and_then([&] { return check_mode(file, "forwarding"); })
        .map([&] { return config; });
  } catch (const toml::parse_error& error) {
    return fail_at(error.source(), describe(error, text));
  }
}

Result<> read_secret(const std::optional<Path>& file, std::string& secret) {
  return read_key(file).and_then([&](const Bytes& bytes) -> Result<> {
    // A program that reads the same file may count the mark, and one that was typed into will not.
    if (as_text(bytes).starts_with("\xEF\xBB\xBF")) {
      return fail(Errc::invalid, file->string() + ": save it without its byte order mark");
    }
    secret += as_text(bytes);
    return {};
  });
}

Result<Config> read_config(const Path& path) {
  return read_file(path, max_config_size)
      .and_then(
          [&](const Bytes& bytes) { return parse_config(as_text(bytes), path.parent_path()); })
      .map_error(naming(path));
}

}  // namespace

Result<Config> load_config(const Flags& flags) {
  return (flags.config ? read_config(*flags.config) : Config{}).map([&](Config config) {
    Settings& settings = config.settings;
    lay_over(settings.store.data, flags.data);
    lay_over(settings.store.database, flags.database);
    lay_over(config.key_file, flags.key_file);
    lay_over(settings.store.retention.max_age, flags.retention.max_age);
    lay_over(settings.store.retention.max_bytes, flags.retention.max_bytes);
    lay_over(settings.listen, flags.listen);
    lay_over(settings.upstream, flags.upstream);
    lay_over(settings.api, flags.api);
    lay_over(settings.metrics, flags.metrics);
    settings.offline_mode |= flags.offline_mode;
    if (!flags.staff.empty()) {
      settings.staff = flags.staff;
    }
    return config;
  });
}

Result<Settings> with_files(const Config& config) {
  Settings settings = config.settings;
  return read_key(config.key_file)
      .map([&](Bytes&& key) { settings.store.key = std::move(key); })
      .and_then([&] { return read_secret(config.login_secret_file, settings.login.secret); })
      .and_then(
          [&] { return read_secret(config.forwarding_secret_file, settings.forwarding.secret); })
      .and_then([&] {
        return config.adapter_file ? load_adapter(*config.adapter_file) : settings.adapter;
      })
      .map([&](Adapter&& adapter) {
        settings.adapter = std::move(adapter);
        return settings;
      });
}

}  // namespace afterimage::cli
