#include <cstdio>
#include <exception>
#include <functional>
#include <limits>
#include <new>

#include <CLI/CLI.hpp>

#include "cli/capture.hpp"
#include "cli/commands.hpp"
#include "cli/config.hpp"
#include "cli/console.hpp"
#include "cli/mcpr.hpp"
#include "cli/options.hpp"
#include "limits.hpp"

namespace afterimage::cli {
namespace {

using catalog::Flag;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;
constexpr int exit_unfinished = 3;

/// A parse error quotes what it did not expect, which may be a URL with a password.
std::string without_urls(std::string message) {
  for (std::size_t at = 0; (at = message.find("://", at)) != std::string::npos;) {
    at += 3;
    message.replace(at, message.find(' ', at) - at, "...");
  }
  return message;
}

/// The commands and their arguments.
class Program {
 public:
  Program() {
    app_.set_version_flag("--version", "afterimage " AFTERIMAGE_VERSION);
    app_.require_subcommand(0, 1);
    app_.fallthrough();
    app_.footer(
        "Every command takes --config, --data and --database.\n"
        "Exit status: 0 done, 1 failed or different (diff), 2 wrong usage,\n3 a sound but "
        "unfinished journal (verify).");
    add_location();
    add_import();
    add_export();
    add_info();
    add_hits();
    add_diff();
    add_verify();
    add_recover();
    add_list();
    add_set("pin", "Keep a recording from being pruned or deleted", Flag::pinned, true);
    add_set("unpin", "Undo pin", Flag::pinned, false);
    add_set("share", "Let anyone watch a recording", Flag::shared, true);
    add_set("unshare", "Undo share", Flag::shared, false);
    add_delete();
    add_prune();
    add_serve();
    add_capture();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      return app_.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
      report_error(without_urls(error.what()) + " (see --help)");
      return exit_usage;
    }
    if (!chosen_) {
      std::fputs(app_.help().c_str(), stderr);
      return exit_usage;
    }

    const Result<> result = configure().and_then(chosen_).and_then([]() -> Result<> {
      return std::fflush(stdout) == 0 ? Result<>{} : fail(Errc::io, "cannot write the output");
    });
    if (!result) {
      report_error(result.error().message);
    }
    return result ? exit_done_ : exit_failure;
  }

 private:
  Result<> configure() {
    return load_config(flags_).map([this](Config&& config) {
      config_ = std::move(config);
      location_ = {config_.settings.store.data, config_.settings.store.database};
    });
  }

  CLI::App& add(const std::string& name, const std::string& purpose,
                std::function<Result<>()> action) {
    return *app_.add_subcommand(name, purpose)->callback([this, action = std::move(action)] {
      chosen_ = action;
    });
  }

  void add_location() {
    add_text(app_, "--config", flags_.config, "A TOML file of settings; flags win over it")
        ->type_name("FILE");
    add_text(app_, "--data", flags_.data,
             "The folder of the catalog and its journals (./afterimage-data)")
        ->type_name("DIR");
    add_text(app_, "--database", flags_.database, "Keep the catalog in PostgreSQL, not SQLite")
        ->type_name("URL");
  }

  void add_recording(CLI::App& command) {
    command.add_option("recording", in_, "An .aimg file, or a catalog id")
        ->type_name("FILE|ID")
        ->required();
  }

  void add_id(CLI::App& command) {
    command.add_option("id", in_, "A recording in the catalog")->type_name("ID")->required();
  }

  void add_key_file(CLI::App& command, const std::string& purpose) {
    add_text(command, "--key-file", flags_.key_file, purpose)->type_name("FILE");
  }

  void add_api(CLI::App& command) {
    add_address(command, "--api", flags_.api,
                "Where the plugin API is (a Unix socket in the data folder)");
  }

  void add_import() {
    CLI::App& command =
        add("import", "Put a recording in the catalog, or with -o in a file", [this] {
          import_.key_file = config_.key_file;
          return run_import(location_, import_);
        });
    command.add_option("input", in_, "A .csv, .mcpr or .aimg file")->type_name("FILE")->required();
    const std::vector<const CLI::Option*> for_conversions{
        add_output(command, import_.out, {".aimg"}),
        add_block(command, "--anchor", import_.anchor, "Where positions are measured from (0,0,0)"),
        command
            .add_option("--look-steps", import_.look_steps,
                        "Steps in a turn (4096 for players, else 256)")
            ->option_text("N")
            ->check(CLI::Range(min_look_steps, max_look_steps)),
        command
            .add_option("--tolerance", import_.tolerance,
                        "Thin motion, moving no sample further than this (0)")
            ->option_text("BLOCKS")
            ->check(CLI::Range(0.0, max_position_tolerance)),
        command.add_option("--angle-tolerance", import_.angle_tolerance, "The same for angles (0)")
            ->option_text("DEGREES")
            ->check(CLI::Range(0.0, max_angle_tolerance)),
        add_text(command, "--label", import_.label, "What to call it (the input's name)"),
        command.add_option("--kind", import_.kind, "A word to search by, such as duel"),
        command.add_option("--server", import_.server, "The server that it is from")};
    add_key_file(command, "Sign it with the secret in this file; check that an .aimg was");

    command.parse_complete_callback([this, for_conversions] {
      import_.in = in_;
      for (const CLI::Option* option : for_conversions) {
        if (!option->empty() && names_a_recording(in_)) {
          throw CLI::ValidationError{option->get_name(), "a recording is imported as it is"};
        }
      }
    });
  }

  void add_export() {
    const auto is_page = [this] { return extension_of(out_) == ".html"; };
    const auto is_mcpr = [this] { return extension_of(out_) == ".mcpr"; };
    CLI::App& command =
        add("export", "Write a recording as a self-contained file, a review page, .mcpr or CSV",
            [=, this] {
              if (actor_) {
                return run_export_ghost(location_, in_, out_, *actor_);
              }
              if (is_mcpr()) {
                return run_export_mcpr(location_, in_, out_, protocol_);
              }
              return is_page() ? run_export_page(location_, in_, out_, config_.key_file)
                               : run_export(location_, in_, out_);
            });
    add_recording(command);
    add_output(command, out_, {".aimg", ".html", ".mcpr", ".csv"})->required();
    add_parsed(command, "--minecraft", protocol_,
               "For .mcpr: the release or protocol to write, such as 1.21.4 (the newest)",
               parse_protocol, protocol_choices())
        ->type_name("VERSION");
    add_text(command, "--actor", actor_, "For .aimg: write only this actor, as a ghost to race")
        ->type_name("NAME");
    add_key_file(command, "For a review page: check that this secret signed the recording");

    command.parse_complete_callback([=, this] {
      if (flags_.key_file && !out_.empty() && !is_page()) {
        throw CLI::ValidationError{"--key-file", "only a review page checks a signature"};
      }
      if (protocol_ && !out_.empty() && !is_mcpr()) {
        throw CLI::ValidationError{"--minecraft", "it is only for a .mcpr file"};
      }
      if (actor_ && !out_.empty() && extension_of(out_) != ".aimg") {
        throw CLI::ValidationError{"--actor", "it is only for an .aimg file"};
      }
    });
  }

  void add_info() {
    CLI::App& command = add("info", "Say what a recording holds",
                            [this] { return run_info(location_, in_, json_); });
    add_recording(command);
    command.add_flag("--json", json_, "Print JSON");
  }

  void add_hits() {
    CLI::App& command = add("hits", "List each player's hits, with their reach and its uncertainty",
                            [this] { return run_hits(location_, in_, json_); });
    add_recording(command);
    command.add_flag("--json", json_, "Print JSON");
  }

  void add_diff() {
    CLI::App& command =
        add("diff", "Name the first tick, actor and field in which two recordings differ", [this] {
          return run_diff(location_, files_[0], files_[1], overlap_).map([&](bool same) {
            exit_done_ = same ? 0 : exit_failure;
          });
        });
    command.add_option("recordings", files_, "Two .aimg files or catalog ids")
        ->option_text("A B")
        ->expected(2)
        ->required();
    command.add_flag("--overlap", overlap_,
                     "Compare only the ticks, actors and channels that both have");
  }

  void add_verify() {
    CLI::App& command = add("verify", "Check that a recording is whole and unedited", [this] {
      return run_verify(location_, in_, config_.key_file).map([&](bool complete) {
        exit_done_ = complete ? 0 : exit_unfinished;
      });
    });
    add_recording(command);
    add_key_file(command, "Check that it was signed with the secret in this file");
  }

  void add_recover() {
    CLI::App& command = add("recover", "Save what is whole of a journal or a damaged file",
                            [this] { return run_recover(location_, in_, out_, config_.key_file); });
    add_recording(command);
    add_output(command, out_, {".aimg"})->required();
    add_key_file(command, "Keep only what this secret signed, and sign the new file");
  }

  void add_list() {
    CLI::App& command = add("list", "Search the catalog, newest first", [this] {
      if (corner_) {
        search_.place = {*corner_, far_corner_.value_or(*corner_)};
      }
      return run_list(location_, search_, json_);
    });
    command.add_flag("--json", json_, "Print JSON");
    add_text(command, "--player", search_.player, "With this participant")->type_name("NAME|UUID");
    add_time(command, "--since", search_.since, "Ended at or after this (UTC), or this long ago");
    add_time(command, "--until", search_.until, "Started at or before this");
    add_text(command, "--world", search_.world, "With a scene in this world");
    CLI::Option* at = add_block(command, "--at", corner_, "With a scene that covers this block");
    add_block(command, "--to", far_corner_, "Or any block from --at to this one")->needs(at);
    add_text(command, "--kind", search_.kind, "Of this kind");
    add_text(command, "--label", search_.label, "With this in its label, in any case");
    add_text(command, "--server", search_.server, "From this server");
    command.add_option("--limit", search_.limit, "At most this many (all)")
        ->option_text("N")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()));
  }

  void add_set(const std::string& name, const std::string& purpose, Flag flag, bool value) {
    add_id(add(name, purpose, [=, this] { return run_set(location_, in_, flag, value); }));
  }

  void add_delete() {
    add_id(add("delete", "Remove a recording from the catalog",
               [this] { return run_delete(location_, in_); }));
  }

  void add_prune() {
    CLI::App& command =
        add("prune", "Remove old recordings that are not pinned, and unused ground",
            [this] { return run_prune(location_, config_.settings.store.retention); });
    add_age(command, "--max-age", flags_.retention.max_age,
            "Remove those that ended longer ago: 30d");
    add_size(command, "--max-size", flags_.retention.max_bytes,
             "Remove the oldest until the rest fit: 2GB");
  }

  void add_serve() {
    CLI::App& command = add("serve", "Run a theatre to join, or a proxy that records", [this] {
      return with_files(config_).and_then([this](const Settings& settings) {
        return run_serve(settings, {files_.begin(), files_.end()});
      });
    });
    command
        .add_option("recordings", files_,
                    "For anyone; with one, whoever joins watches it. With none, the catalog")
        ->option_text("FILE ...");
    add_address(command, "--listen", flags_.listen,
                "The address (127.0.0.1:25565); port 0 picks a free one");
    add_address(command, "--upstream", flags_.upstream, "Be a proxy in front of this server");
    add_api(command);
    add_address(command, "--metrics", flags_.metrics, "Serve /metrics and /health here, over HTTP");
    command.add_flag("--offline-mode", flags_.offline_mode,
                     "Allow an address other than loopback, though names are not checked");
    command
        .add_option("--staff", flags_.staff, "Who may watch all of the catalog; may be repeated")
        ->option_text("NAME|UUID")
        ->allow_extra_args(false);
    add_key_file(command, "Sign what it records, and check what it plays, with this secret");
  }

  void add_capture() {
    CLI::App& command = add("capture", "Save a player's last minute from the running server",
                            [this] { return run_capture(config_.settings, capture_); });
    command.add_option("player", capture_.player, "Whom it is of")
        ->type_name("NAME|UUID")
        ->required();
    command.add_option("--seconds", capture_.seconds, "How far to go back (the whole window)")
        ->option_text("N")
        ->check(CLI::Range(1, 300));
    add_api(command);
  }

  CLI::App app_{"Afterimage: replays for game servers", "afterimage"};
  std::function<Result<>()> chosen_;
  int exit_done_ = 0;

  Flags flags_;
  Config config_;
  Location location_;
  std::string in_;
  Path out_;
  std::optional<std::int32_t> protocol_;
  std::optional<std::string> actor_;
  bool json_ = false;
  bool overlap_ = false;
  ImportArguments import_;
  Search search_{.limit = std::numeric_limits<std::size_t>::max()};
  std::optional<BlockPos> corner_;
  std::optional<BlockPos> far_corner_;
  CaptureArguments capture_;
  std::vector<std::string> files_;
};

}  // namespace
}  // namespace afterimage::cli

int main(int argc, char** argv) {
  try {
    return afterimage::cli::Program{}.run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("error: there is not enough memory\n", stderr);
    return afterimage::cli::exit_failure;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return afterimage::cli::exit_failure;
  }
}
