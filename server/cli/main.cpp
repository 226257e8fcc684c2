#include <array>
#include <cstdio>
#include <exception>
#include <functional>

#include <CLI/CLI.hpp>

#include "address.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "limits.hpp"

namespace afterimage::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// A mistyped `-o` must not put one sort of file in the place of another.
CLI::Validator ends_in(const std::string& extension) {
  return {[extension](const std::string& path) {
            return extension_of(path) == extension ? "" : path + " does not end in " + extension;
          },
          ""};
}

std::string check_address(const std::string& text) {
  const Result<Address> address = parse_address(text);
  return address ? "" : text + ": " + address.error().message;
}

/// The commands and their arguments.
class Program {
 public:
  Program() {
    app_.set_version_flag("--version", "afterimage " AFTERIMAGE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Exit status: 0 done, 1 failed, 2 wrong usage.");
    add_import();
    add_export();
    add_info();
    add_verify();
    add_serve();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      return app_.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
      report_error(std::string{error.what()} + " (see --help)");
      return exit_usage;
    }
    if (!chosen_) {
      std::fputs(app_.help().c_str(), stderr);
      return exit_usage;
    }

    const Result<> result = chosen_().and_then([]() -> Result<> {
      return std::fflush(stdout) == 0 ? Result<>{} : fail(Errc::io, "cannot write the output");
    });
    if (!result) {
      report_error(result.error().message);
    }
    return result ? 0 : exit_failure;
  }

 private:
  CLI::App& add(const std::string& name, const std::string& purpose,
                std::function<Result<>()> action) {
    return *app_.add_subcommand(name, purpose)->callback([this, action = std::move(action)] {
      chosen_ = action;
    });
  }

  void add_recording(CLI::App& command) {
    command.add_option("recording", in_, "An .aimg file")->type_name("FILE")->required();
  }

  void add_key_file(CLI::App& command, const std::string& purpose) {
    command
        .add_option_function<std::string>(
            "--key-file", [this](const std::string& path) { key_file_ = path; }, purpose)
        ->type_name("FILE");
  }

  void add_output(CLI::App& command, const std::string& extension) {
    command.add_option("-o,--output", out_, "The " + extension + " file to write")
        ->type_name("FILE")
        ->check(ends_in(extension))
        ->required();
  }

  void add_import() {
    CLI::App& command =
        add("import", "Make a recording from a CSV trace or an .mcpr capture", [this] {
          const auto anchor = anchor_.empty() ? std::optional<BlockPos>{}
                                              : BlockPos{anchor_[0], anchor_[1], anchor_[2]};
          return run_import({in_, out_, anchor, look_steps_, label_, key_file_});
        });
    command.add_option("input", in_, "A .csv or .mcpr file")->type_name("FILE")->required();
    add_output(command, ".aimg");
    command.add_option("--anchor", anchor_, "Where positions are measured from (0,0,0)")
        ->option_text("X,Y,Z")
        ->delimiter(',')
        ->expected(3)
        ->allow_extra_args(false)
        ->check(CLI::Range(-max_coordinate, max_coordinate));
    command.add_option("--look-steps", look_steps_, "Steps in a turn (4096 for players, else 256)")
        ->option_text("N")
        ->check(CLI::Range(min_look_steps, max_look_steps));
    command.add_option("--label", label_, "What to call it (the input's name)");
    add_key_file(command, "Sign the recording with the secret in this file");
  }

  void add_export() {
    CLI::App& command = add("export", "Write a recording's motion as CSV",
                            [this] { return run_export(in_, out_); });
    add_recording(command);
    add_output(command, ".csv");
  }

  void add_info() {
    CLI::App& command =
        add("info", "Say what a recording holds", [this] { return run_info(in_, json_); });
    add_recording(command);
    command.add_flag("--json", json_, "Print JSON");
  }

  void add_verify() {
    CLI::App& command = add("verify", "Check that a recording is whole and unedited",
                            [this] { return run_verify(in_, key_file_); });
    add_recording(command);
    add_key_file(command, "Check that it was signed with the secret in this file");
  }

  void add_serve() {
    CLI::App& command = add("serve", "Run a theatre that Minecraft Java clients can join", [this] {
      return run_serve(address_, {files_.begin(), files_.end()}, offline_mode_);
    });
    command.add_option("recordings", files_, ".aimg files. With one, whoever joins watches it")
        ->option_text("FILE ...");
    command
        .add_option("--listen", address_, "The address (127.0.0.1:25565); port 0 picks a free one")
        ->option_text("HOST:PORT")
        ->check(check_address);
    command.add_flag("--offline-mode", offline_mode_,
                     "Allow an address other than loopback, though names are not checked");
  }

  CLI::App app_{"Afterimage: replays for game servers", "afterimage"};
  std::function<Result<>()> chosen_;

  std::string in_;
  std::string out_;
  std::vector<std::string> files_;
  std::optional<Path> key_file_;
  std::vector<std::int64_t> anchor_;
  std::optional<int> look_steps_;
  std::optional<std::string> label_;
  std::string address_ = "127.0.0.1:25565";
  bool json_ = false;
  bool offline_mode_ = false;
};

}  // namespace
}  // namespace afterimage::cli

int main(int argc, char** argv) {
  try {
    return afterimage::cli::Program{}.run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return afterimage::cli::exit_failure;
  }
}
