// Text that people type: `/replay`, CSV traces, the TOML files, and single values.

#include "viewing/commands.hpp"

#include <chrono>
#include <tuple>

#include "adapter_text.hpp"
#include "address.hpp"
#include "cli/config.hpp"
#include "cli/units.hpp"
#include "csv/csv.hpp"
#include "disk.hpp"
#include "input.hpp"
#include "minecraft/item.hpp"
#include "recordings.hpp"
#include "viewing/hall.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::fuzz {
namespace {

/// A player in the theatre's lobby.
struct Playgoer {
  Playgoer(viewing::Programme& programme, const viewing::Patron& patron)
      : hall{outlet, patron, 1}, viewer{outlet, programme, hall, patron} {}

  minecraft::Outlet outlet{minecraft::Version::newest(), expect_sendable};
  viewing::Hall hall;
  viewing::Viewer viewer;
};

/// Each line is what follows `/replay`. Ann, who is watching, types it; or after a `>` Bob does.
void check_commands(ByteView input) {
  static viewing::Programme programme;
  if (programme.shows().empty()) {
    must(programme.add("final round", specimen()));
  }
  Playgoer ann{programme, {{{1}}, "Ann"}};
  Playgoer bob{programme, {{{2}}, "Bob"}};
  must(run_command(ann.viewer, "replay watch final round"));
  for (const Bytes& piece : split(input, "\n")) {
    const bool is_bobs = as_text(piece).starts_with('>');
    Playgoer& typist = is_bobs ? bob : ann;
    const std::string line = fmt::format("/replay {}", as_text(piece).substr(is_bobs ? 1 : 0));
    expect(complete_command(typist.viewer, line).start <= line.size());
    std::ignore = typist.viewer.prompter().request(line.substr(1));
    programme.tick();
    typist.hall.stage()->end_tick(0);
  }
}

Seeds command_seeds() {
  Seeds seeds = texts({"invite Bob\n>join Ann\n>pause\nleave\n>resume", "list Ann 1", "help"});
  for (const minecraft::Subcommand& command : viewing::subcommands(true)) {
    for (const char* argument :
         {"", "Bob", "on", "hurt", "-0.25", "0:01.5", "12t", "final round"}) {
      seeds.push_back(copy_of(as_bytes(fmt::format("{} {}", command.name, argument))));
    }
  }
  return seeds;
}

void check_trace(ByteView input) {
  const RecorderOptions options{.max_duration = std::chrono::minutes{1}};
  if (const Result<Replay> replay = csv::import_trace(as_text(input), {}, options)) {
    expect_storable(*replay);
  }
}

Seeds trace_seeds() {
  return texts({
      "tick,actor,x,y,z,yaw,pitch,on_ground,sprinting,health,action,kind\n"
      "0,Ann,0.5,64,0.5,-90,0,1,0,20,swing,\n0,Bob,2.5,64,0.5,90,0,yes,no,20,,zombie\n"
      "1,Ann,0.7,64,0.5,-90,0,true,1,20,hit:Bob,\n",
      "\xEF\xBB\xBFTitle\r\nActor;Tick;X;Y;Z;On Ground;note\r\n\"'=A;\"\"b\";3;64,5;1;2;0;x\r\n",
      "tick\tactor\tx\ty\tz\r5\tAnn\t1e3\t-2\t+3\r",
  });
}

void check_adapter(ByteView input) {
  if (const Result<AdapterFile> file = parse_adapter(as_text(input))) {
    std::ignore = file->covers({1, 21});
  }
}

Bytes shipped(std::string_view name) {
  return must(read_file(std::filesystem::path{AFTERIMAGE_CONFIG_DIR} / name, 1 << 20));
}

Seeds adapter_seeds() {
  return {shipped("adapters/football.toml"), shipped("adapters/minecraft.toml")};
}

void check_config(ByteView input) {
  std::ignore = cli::load_config({.config = as_file(input)});
}

/// Each setting of the commented file, alone under its table's name.
Seeds config_seeds() {
  Seeds seeds;
  Bytes table;
  for (Bytes line : split(shipped("afterimage.toml"), "\n")) {
    line.erase(line.begin(),
               line.begin() + static_cast<std::ptrdiff_t>(
                                  std::min(as_text(line).find_first_not_of("# "), line.size())));
    if (as_text(line).starts_with('[')) {
      table = line;
    } else if (as_text(line).find(" = ") != std::string_view::npos) {
      seeds.push_back(join(std::vector{table, line}, "\n"));
    }
  }
  return seeds;
}

/// The text is tried as every kind of value.
void check_word(ByteView input) {
  const std::string_view text = as_text(input);
  if (const Result<Address> address = parse_address(text)) {
    const Address again = must(parse_address(address->to_string()));
    expect(again.host == address->host && again.port == address->port);
  }
  if (const std::optional<Subnet> subnet = Subnet::parse(text)) {
    expect(subnet->contains(text.substr(0, text.find('/'))));
  }
  if (const std::optional<Uuid> uuid = Uuid::parse(text)) {
    expect(Uuid::parse(uuid->to_string()) == uuid);
  }
  const minecraft::BlockStates& blocks = minecraft::Version::newest().blocks();
  if (const std::optional<std::int32_t> state = blocks.id(text)) {
    expect(blocks.id(blocks.name(*state).value()) == state);
  }
  const std::string item = minecraft::Item::parse(text).to_string();
  expect(minecraft::Item::parse(item).to_string() == item);
  expect(cli::parse_age(text).value_or(std::chrono::seconds{}).count() >= 0);
  std::ignore = cli::parse_size(text);
  std::ignore = cli::parse_time(std::string{text}, UtcTime{std::chrono::years{56}});
  std::ignore = parse_game_version(text);
}

Seeds word_seeds() {
  return texts({"[::1]:25565", "localhost:80", "10.0.0.0/24", "fd00::/8", "90s", "7d", "2GiB",
                "2026-03-14T20:05:09Z", "1.21.5", "00000000-0000-4000-8000-000000000001",
                "oak_stairs[half=top,facing=east]",
                "leather_boots[dye=ff0000,glint=true,potion=healing,trim_material=gold]"});
}

}  // namespace

Target commands() {
  return {{check_commands, command_seeds},
          {check_trace, trace_seeds},
          {check_adapter, adapter_seeds},
          {check_config, config_seeds},
          {check_word, word_seeds}};
}

}  // namespace afterimage::fuzz
