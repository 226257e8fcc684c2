#include "viewing/seat.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "minecraft/live/booth.hpp"
#include "viewing/viewer.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {
namespace {

using minecraft::Phase;
using minecraft::live::Booth;
using Way = Placement::Way;

constexpr std::size_t chunks_a_tick = 16;
/// A server that has sent no command tree by then is taken to have none.
constexpr std::int64_t ticks_for_tree = std::chrono::seconds{5} / Service::period;
/// For a server that has a `/replay` of its own.
constexpr std::string_view other_command = "afterimage";

class LiveSeat final : public Seat, private Auditorium, private Booth::Listener {
 public:
  LiveSeat(Venue& venue, const minecraft::Version& version, Patron patron, Lines lines)
      : venue_{&venue},
        patron_{std::move(patron)},
        client_is_behind_{std::move(lines.client_is_behind)},
        booth_{version,
               patron_.uuid,
               venue.random(),
               {std::move(lines.to_client), std::move(lines.to_server), venue.zlib,
                venue.programme.chunk_pool(), *this}},
        bars_{booth_.outlet(), venue.random()} {}

  bool from_server(Phase phase, ByteView packet) override {
    if (phase == Phase::play) {
      return booth_.from_server(packet);
    }
    booth_.configuring(packet);
    return true;
  }

  bool from_client(Phase phase, ByteView packet) override {
    return phase != Phase::play || booth_.from_client(packet);
  }

  void tick() override {
    if (!viewer_) {
      return;
    }
    if (tree_due_in_ && --*tree_due_in_ == 0) {
      minecraft::send_command_tree(booth_.outlet(), usual_command, subcommands(true));
      tree_due_in_.reset();
    }
    booth_.end_tick(client_is_behind_() ? 0 : chunks_a_tick);
  }

  void stop_watching() override {
    if (viewer_) {
      viewer_->race().stop();
      viewer_->leave(Exit::closing, "The replay was cut short.");
      booth_.end_tick(std::numeric_limits<std::size_t>::max());
    }
  }

 private:
  // As an auditorium.

  std::optional<Vec3> position() const override {
    return booth_.mirror().avatar().viewpoint().position;
  }

  Studio* studio() override { return venue_->studio; }
  Booth* booth() override { return &booth_; }

  Result<Way> choose(const Show& show, const Placement& placement) const override {
    if (!booth_.mirror().whole()) {
      return refuse("Your world is too large to be kept for you, so you cannot watch from here.");
    }
    if (placement.way != Way::best) {
      return placement.way;
    }
    return has_arena(show, placement) ? Way::in_place : Way::stage;
  }

  bool has_arena(const Show& show, const Placement& placement) const {
    const std::span<const BlockPos> anchors = placement.anchors;
    const minecraft::live::Mirror& mirror = booth_.mirror();
    const auto loaded = [&](BlockPos at) {
      return mirror.chunks().has(minecraft::ChunkPos::of(at));
    };
    const auto in_this_world = [&](const Scene& scene) {
      return scene.world.name.empty() ? !placement.only_at_home : mirror.is_in(scene.world);
    };
    const std::span<const Scene> scenes = show.replay.scenes();
    const Header& header = show.replay.header();
    const bool foreign = placement.only_at_home && header.server != venue_->settings.store.server;
    if (anchors.empty() &&
        (header.captured || foreign || !std::ranges::all_of(scenes, in_this_world))) {
      return false;
    }
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      const std::size_t anchored = anchors.size() > 1 ? i : 0;
      const BlockPos shift =
          anchors.empty() ? BlockPos{} : anchors[anchored] - scenes[anchored].anchor;
      if (!loaded((i == 0 ? show.middle : scenes[i].anchor) + shift)) {
        return false;
      }
    }
    return true;
  }

  minecraft::Screen* open(Way way) override {
    if (way == Way::in_place) {
      return &booth_.in_place();
    }
    return booth_.on_stage();
  }

  minecraft::Playhouse* stage() override { return booth_.stage(); }
  minecraft::Bars& bars() override { return bars_; }
  void close() override { booth_.strike(); }

  Result<std::string> show_out(bool was_watching) override {
    return was_watching ? Result<std::string>{"You have left the replay."} : not_watching();
  }

  // As the booth's listener.

  void logged_in() override {
    viewer_.emplace(booth_.outlet(), venue_->programme, static_cast<Auditorium&>(*this), patron_);
    viewer_->rename_command(command_);
  }

  void logging_out() override {
    if (viewer_) {
      viewer_->leave(Exit::disturbed, "The server has moved you, so the replay has ended.");
      viewer_->race().stop("The server has moved you");
      viewer_.reset();
      tree_due_in_ = ticks_for_tree;
      command_ = usual_command;
    }
  }

  void disturbed(std::string_view why) override {
    if (viewer_ && (viewer_->drawing() || booth_.mirror().overfull())) {
      viewer_->leave(Exit::disturbed, fmt::format("{}, so the replay has ended.", why));
    }
    if (viewer_) {
      viewer_->race().stop(why);
    }
  }

  void respawning() override {
    if (viewer_) {
      viewer_->race().stop("You have respawned");
    }
  }

  bool on_command_tree(ByteView tree) override {
    const std::optional<std::string_view> command = minecraft::send_extended_tree(
        booth_.outlet(), tree, usual_command, other_command, subcommands(true));
    tree_due_in_.reset();
    command_ = command.value_or(usual_command);
    if (viewer_) {
      viewer_->rename_command(command_);
    }
    return command.has_value();
  }

  bool is_ours(std::string_view line) const {
    return viewer_ && boost::iequals(line.substr(0, line.find(' ')), command_);
  }

  bool on_command(std::string_view line) override {
    if (!is_ours(line)) {
      return false;
    }
    // A flood is lost, and is no reason to drop a player.
    std::ignore = viewer_->prompter().request(line);
    return true;
  }

  bool on_completion(std::int32_t request, std::string_view typed) override {
    if (!typed.starts_with('/') || typed.size() <= 1 + command_.size() ||
        !is_ours(typed.substr(1))) {
      return false;
    }
    std::ignore = viewer_->prompter().request(typed, request);
    return true;
  }

  Venue* venue_;
  Patron patron_;
  std::function<bool()> client_is_behind_;
  Booth booth_;
  minecraft::Bars bars_;
  std::optional<Viewer> viewer_;  // From the server's login until it reconfigures the client.
  std::string_view command_ = usual_command;
  std::optional<std::int64_t> tree_due_in_ = ticks_for_tree;
};

}  // namespace

std::unique_ptr<Seat> Seat::make(Venue& venue, const minecraft::Version& version,
                                 const login::Identity& identity, Uuid verified, Lines lines) {
  return std::make_unique<LiveSeat>(venue, version, Patron{identity.uuid, identity.name, verified},
                                    std::move(lines));
}

}  // namespace afterimage::viewing
