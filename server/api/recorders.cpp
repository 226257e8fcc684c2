#include "api/recorders.hpp"

#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "api/values.hpp"
#include "catalog/deposit.hpp"
#include "limits.hpp"
#include "wording.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_recorders = 256;
constexpr std::size_t max_journals = 512;
constexpr std::size_t max_awaited = 1024;

/// A plugin that does not close the ticks sees the blow that ends a fight before the feed does.
constexpr int turns_before_stop = 4;

void log_kept(std::string_view what, const Result<Receipt>& receipt) {
  if (receipt) {
    spdlog::info("{} {}", what, receipt->id);
  } else {
    spdlog::warn("a recording was not finished: {}", printable(receipt.error().message));
  }
}

}  // namespace

class Recorders::Recording {
 public:
  using OnKept = std::function<void(const Result<Receipt>& receipt)>;

  Recording(Backstage& backstage, std::shared_ptr<Game> game, Recorder recorder, Journal journal)
      : backstage_{&backstage},
        game_{std::move(game)},
        recorder_{std::move(recorder)},
        journal_{std::move(journal)} {
    game_->studio().before_each_tick(look_for_awaited_);
  }

  Recorder& recorder() { return recorder_; }

  Outcome<> obey(const plugin::Direct& direct) {
    if (!recorder_.recording()) {
      return refuse(Failure::LIMIT, "the recorder has stopped itself at a limit");
    }
    switch (direct.direction_case()) {
      case plugin::Direct::kFollow:
        return outcome_of(
            read_uuid(direct.follow()).and_then([this](Uuid uuid) { return follow(uuid); }));
      case plugin::Direct::kWatch:
        return outcome_of(recorder_.watch(direct.watch()));
      case plugin::Direct::kBlock:
        return outcome_of(recorder_.block(read(direct.block().at()), direct.block().became(),
                                          direct.block().was()));
      case plugin::Direct::kMark:
        return outcome_of(read(direct.mark(), game_->feed()).and_then([this](Mark&& mark) {
          return recorder_.mark(std::move(mark));
        }));
      case plugin::Direct::kReset:
        return outcome_of(recorder_.reset());
      case plugin::Direct::kCutTo:
        return game_->anchor(direct.cut_to()).and_then([this](Anchor anchor) {
          return outcome_of(recorder_.cut_to(anchor));
        });
      case plugin::Direct::DIRECTION_NOT_SET:
        break;
    }
    return refuse(Failure::UNSUPPORTED, "this version of Afterimage does not know that direction");
  }

  /// Stops the recorder if need be, and sees its journal into the catalog or off the disk.
  void finish(OnKept on_kept) {
    Backstage& backstage = *backstage_;
    const auto file = [&backstage, on_kept = std::move(on_kept),
                       ticket = std::move(ticket_)](const Result<Receipt>& receipt) {
      if (!receipt) {
        on_kept(receipt);
        return;
      }
      // Looking for it takes it in, so that whoever has the receipt can list it. If the database
      // is away, it is safe in the data folder all the same.
      backstage.errands.await(backstage.venue.store->find({.id = receipt->id}),
                              [on_kept, receipt](const auto& /*found*/) { on_kept(receipt); });
    };
    backstage.errands.await(journal_.stop(), file);
  }

 private:
  Result<> follow(Uuid uuid) {
    if (const std::optional<ActorId> actor = game_->feed().find(uuid)) {
      return recorder_.follow(*actor);
    }
    if (awaited_.size() == max_awaited) {
      return fail(Errc::limit, "the recorder is already waiting for 1024 actors");
    }
    awaited_.insert(uuid);
    return {};
  }

  void look_for_awaited() {
    std::erase_if(awaited_, [this](Uuid uuid) {
      // One that there is no room for is counted as dropped, and the recorder warns of it.
      const std::optional<ActorId> actor = game_->feed().find(uuid);
      std::ignore = actor && recorder_.follow(*actor);
      return actor.has_value();
    });
  }

  Backstage* backstage_;
  std::shared_ptr<Game> game_;
  Recorder recorder_;
  Journal journal_;
  std::shared_ptr<void> ticket_ = backstage_->journals;
  std::set<Uuid> awaited_;
  std::shared_ptr<std::function<void()>> look_for_awaited_ =
      std::make_shared<std::function<void()>>([this] { look_for_awaited(); });
};

Recorders::Recorders(Backstage& backstage, std::weak_ptr<Link> link, std::shared_ptr<Game> game,
                     Game::Member member)
    : backstage_{&backstage}, link_{std::move(link)}, game_{std::move(game)}, member_{member} {}

Outcome<> Recorders::start(const plugin::Record& record) {
  const std::uint32_t handle = record.recorder();
  if (!game_) {
    return refuse(no_feed());
  }
  if (handle == 0 || recordings_.contains(handle)) {
    return refuse(Failure::INVALID, "a recorder needs a handle that is not 0, and not in use");
  }
  if (recordings_.size() == max_recorders ||
      std::cmp_greater(backstage_->journals.use_count(), max_journals)) {
    return refuse(Failure::LIMIT, "a plugin may have 256 recorders, and all plugins 512");
  }

  RecorderOptions options = read(record);
  options.header.server = game_->terms().name;
  options.header.started = catalog::utc_now();
  options.on_warning = [link = link_, handle](std::string_view warning) {
    if (const std::shared_ptr<Link> open = link.lock()) {
      open->warn(warning, handle);
    }
  };
  const auto begin = [&](Anchor anchor) {
    Recorder recorder = game_->feed().record(anchor, std::move(options));
    return outcome_of(backstage_->venue.store->journal(recorder).map([&](Journal&& journal) {
      recordings_[handle] =
          std::make_shared<Recording>(*backstage_, game_, std::move(recorder), std::move(journal));
    }));
  };
  return outcome_of(check(options.header))
      .and_then([&] { return game_->anchor(record.anchor()); })
      .and_then(begin);
}

Outcome<> Recorders::direct(const plugin::Direct& direct) {
  return find(direct.recorder()).and_then([&](const std::shared_ptr<Recording>& recording) {
    return game_->reserve(direct.ByteSizeLong(), 1).and_then([&] {
      return recording->obey(direct);
    });
  });
}

void Recorders::stop(std::uint32_t handle, const Answer& answer) {
  const Outcome<std::shared_ptr<Recording>> found = find(handle);
  if (!found) {
    answer(found.error());
    return;
  }
  recordings_.erase(handle);
  const auto finish = [recording = *found, answer] {
    recording->finish([answer](const Result<Receipt>& receipt) {
      log_kept("saved recording", receipt);
      answer(outcome_of(receipt));
    });
    return true;
  };
  if (game_->keeps_time(member_)) {
    finish();
  } else {
    backstage_->errands.add(
        [finish, turns = turns_before_stop]() mutable { return --turns == 0 && finish(); });
  }
}

void Recorders::cancel(std::uint32_t handle, const Answer& answer) {
  const Outcome<std::shared_ptr<Recording>> found = find(handle);
  if (!found) {
    answer(found.error());
    return;
  }
  recordings_.erase(handle);
  (*found)->recorder().cancel();
  (*found)->finish([answer](const Result<Receipt>& /*receipt*/) { answer(Outcome<>{}); });
}

void Recorders::cancel_all() {
  for (const auto& [handle, recording] : std::exchange(recordings_, {})) {
    recording->recorder().cancel();
    recording->finish([](const Result<Receipt>& /*receipt*/) {});
  }
}

void Recorders::interrupt_all() {
  for (const auto& [handle, recording] : std::exchange(recordings_, {})) {
    recording->recorder().interrupt();
    recording->finish(
        [](const Result<Receipt>& receipt) { log_kept("saved interrupted recording", receipt); });
  }
}

Outcome<std::shared_ptr<Recorders::Recording>> Recorders::find(std::uint32_t handle) const {
  const auto found = recordings_.find(handle);
  if (found == recordings_.end()) {
    return refuse(Failure::NOT_FOUND, fmt::format("there is no recorder {}", handle));
  }
  return found->second;
}

}  // namespace afterimage::api
