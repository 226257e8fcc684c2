#include "cutter.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "limits.hpp"
#include "tape.hpp"
#include "viewfinder.hpp"

namespace afterimage {
namespace {

using Body = Rerun::Body;

/// The ground that one shot is to have.
struct Footing {
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::vector<Route::Chunk> chunks;
  std::vector<Route::Chunk> left_out;
};

class Cutter {
 public:
  Cutter(const SnapshotState& snapshot, Header header, std::span<const Shot> shots,
         const Secrets& secrets, Rerun& rerun, const GroundLog& ground)
      : snapshot_{&snapshot},
        shots_{shots},
        secrets_{&secrets},
        rerun_{&rerun},
        ground_{&ground},
        options_{.header = std::move(header)},
        tape_{options_, snapshot.history->tick_rate, {}, {}},
        footings_(shots.size()) {}

  Replay cut() && {
    measure_heights();
    share_out_chunks();
    rerun_->restart();
    for (std::size_t i = 0; i < shots_.size() && !tape_.dropped().ending; ++i) {
      write_shot(shots_[i], footings_[i]);
    }
    tape_.dropped().actors = turned_away_.size();
    return std::move(tape_).finish();
  }

 private:
  void measure_heights() {
    rerun_->restart();
    for (std::size_t i = 0; i < shots_.size(); ++i) {
      const Viewfinder view{*rerun_, shots_[i], *secrets_};
      const std::int64_t start = shots_[i].route.start().y;
      std::int64_t low = start;
      std::int64_t high = start;
      for (Tick tick = shots_[i].first; tick <= shots_[i].last; ++tick) {
        rerun_->advance_to(tick);
        for (const Body& body : rerun_->bodies()) {
          const std::int64_t y = body.block().y;
          if ((y < low || y > high) && view.sees(body)) {
            low = std::min(low, y);
            high = std::max(high, y);
          }
        }
      }
      const int margin = snapshot_->settings.vertical_margin;
      footings_[i].low = std::max(low - margin, start - tallest_ground);
      footings_[i].high = std::min(high + margin, start + tallest_ground);
    }
  }

  /// When there are too many, the ground underfoot matters most, and then the latest.
  void share_out_chunks() {
    struct Claim {
      std::int64_t distance;
      std::size_t shot;
      Route::Chunk chunk;
    };
    std::vector<Claim> claims;
    for (std::size_t shot = shots_.size(); shot-- > 0;) {
      for (const auto& [chunk, distance] : shots_[shot].route.chunks()) {
        claims.push_back({distance, shot, chunk});
      }
    }
    std::ranges::stable_sort(claims, {}, &Claim::distance);
    for (std::size_t i = 0; i < claims.size(); ++i) {
      Footing& footing = footings_[claims[i].shot];
      (i < snapshot_->settings.max_chunks ? footing.chunks : footing.left_out)
          .push_back(claims[i].chunk);
    }
  }

  /// Gives the changes that the feed made by loading a section again.
  GroundLog::Rebuilds lay_ground(const Shot& shot, const Footing& footing) {
    GroundLog::Rebuilds rebuilt;
    for (std::int64_t y = footing.low >> 4; y <= footing.high >> 4; ++y) {
      for (const auto& [x, z] : footing.chunks) {
        GroundLog::Rewound past = ground_->rewind(shot.world, {x, y, z}, shot.first);
        if (past.section) {
          tape_.arena().see({x, y, z}, past.section);
        }
        tape_.dropped().sections += past.forgotten ? 1 : 0;
        rebuilt.merge(past.rebuilt);
      }
      for (const auto& [x, z] : footing.left_out) {
        tape_.dropped().sections +=
            snapshot_->history->land(shot.world).terrain.has({x, y, z}) ? 1U : 0U;
      }
    }
    return rebuilt;
  }

  void write_shot(const Shot& shot, const Footing& footing) {
    const Viewfinder view{*rerun_, shot, *secrets_};
    tape_.cut(shot.route.start(), snapshot_->history->land(shot.world).world);
    tape_.clear_tracks(std::nullopt);
    const GroundLog::Rebuilds rebuilt = lay_ground(shot, footing);

    for (Tick tick = shot.first; tick <= shot.last && !tape_.dropped().ending; ++tick) {
      rerun_->advance_to(tick);
      tape_.open_tick(tick);
      write_blocks(view, tick, rebuilt);
      write_bodies(view);
      write_tracks(std::nullopt, rerun_->tracks(shot.world));
      write_marks(view);
      write_channels();
      tape_.close_tick();
      tape_.dropped().ending = tape_.full();
    }
  }

  void write_blocks(const Viewfinder& view, Tick tick, const GroundLog::Rebuilds& rebuilt) {
    const auto write = [&](WorldId world, const auto& block) {
      if (view.sees(world, block.at)) {
        tape_.arena().change(block.at, block.became, block.was);
      }
    };
    for (const Rerun::GroundChange& change : rerun_->ground()) {
      if (const auto* block = std::get_if<FeedState::BlockEvent>(&change)) {
        write(block->world, *block);
      } else if (const auto* load = std::get_if<Rerun::SectionChange>(&change)) {
        for (auto [next, end] = rebuilt.equal_range({tick, load->at}); next != end; ++next) {
          write(load->world, next->second);
        }
      }
    }
  }

  /// Past the limit the subject stays, then players, and then the oldest.
  std::vector<const Body*> choose_bodies(const Viewfinder& view) {
    std::vector<const Body*> chosen;
    for (const Body& body : rerun_->bodies()) {
      if (view.sees(body)) {
        chosen.push_back(&body);
      }
    }
    if (chosen.size() > options_.max_actors) {
      const auto* subject = std::get_if<Uuid>(&snapshot_->subject);
      std::ranges::sort(chosen, {}, [subject](const Body* body) {
        return std::tuple{!subject || body->actor->uuid != *subject, !body->actor->is_player(),
                          body->generation};
      });
      for (; chosen.size() > options_.max_actors; chosen.pop_back()) {
        turned_away_.insert(chosen.back()->actor->uuid);
      }
    }
    return chosen;
  }

  void write_bodies(const Viewfinder& view) {
    Staged before = std::exchange(staged_, {});
    const std::vector<const Body*> chosen = choose_bodies(view);
    for (const Body* body : chosen) {
      if (auto node = before.extract(body->actor->uuid); node && !body->revised) {
        staged_.insert(std::move(node));
      } else {
        const Role role{tape_.cast(*body->actor), body->actor->is_player()};
        staged_.emplace(body->actor->uuid, role);
        if (!node) {
          tape_.clear_tracks(role.index);
        }
      }
    }
    for (const auto& [uuid, role] : before) {
      tape_.hide(role.index);
      if (!role.is_player) {  // A player's last ping is still worth reading.
        tape_.clear_tracks(role.index);
      }
    }
    for (const Body* body : chosen) {
      const ActorIndex index = staged_.at(body->actor->uuid).index;
      tape_.place(index, body->sample());
      write_tracks(index, body->tracks);
    }
  }

  void write_tracks(std::optional<ActorIndex> owner, std::span<const Rerun::Track> tracks) {
    const auto translate = [this]<class Held>(Held held) -> Value<ActorIndex> {
      if constexpr (std::same_as<Held, ActorId>) {
        const Body* other = rerun_->find(held);
        const auto role = other ? staged_.find(other->actor->uuid) : staged_.end();
        return role == staged_.end() ? Value<ActorIndex>{} : role->second.index;
      } else {
        return held;
      }
    };
    for (const auto& [name, value] : tracks) {
      tape_.set(owner, name, std::visit(translate, value));
    }
  }

  void write_marks(const Viewfinder& view) {
    const auto index_of = [this](std::optional<ActorId> id) {
      return id ? std::optional{tape_.cast(*rerun_->find(id)->actor)} : std::nullopt;
    };
    for (const FeedState::MarkEvent& event : rerun_->marks()) {
      if (const std::optional<Mark> mark = view.admit(event)) {
        const std::optional<ActorIndex> actor = index_of(mark->actor);
        tape_.mark(
            {mark->kind, actor, index_of(mark->target), mark->place, mark->numbers, mark->text});
        if (actor && mark->kind == marks::quit) {
          tape_.set(actor, marks::quit, std::string_view{mark->text}.substr(0, max_name_size));
        }
      }
    }
  }

  void write_channels() {
    const std::vector<std::string>& wanted = snapshot_->options.channels;
    for (const auto& [label, bytes] : rerun_->channel_records()) {
      if (std::ranges::find(wanted, label.channel.name) != wanted.end()) {
        tape_.record(label, bytes);
      }
    }
  }

  struct Role {
    ActorIndex index;
    bool is_player;
  };

  using Staged = std::map<Uuid, Role>;

  const SnapshotState* snapshot_;
  std::span<const Shot> shots_;
  const Secrets* secrets_;
  Rerun* rerun_;
  const GroundLog* ground_;
  RecorderOptions options_;
  Tape tape_;
  std::vector<Footing> footings_;
  Staged staged_;
  std::set<Uuid> turned_away_;
};

}  // namespace

Replay record_shots(const SnapshotState& snapshot, Header header, std::span<const Shot> shots,
                    const Secrets& secrets, Rerun& rerun, const GroundLog& ground) {
  return Cutter{snapshot, std::move(header), shots, secrets, rerun, ground}.cut();
}

}  // namespace afterimage
