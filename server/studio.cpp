#include "studio.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <spdlog/spdlog.h>

#include "minecraft/inbound/realm.hpp"
#include "wording.hpp"

namespace afterimage {
namespace {

constexpr std::size_t most_acquaintances = 20'000;

Result<Replay> cut_as_shown(const Snapshot& snapshot, const minecraft::Testimony& testimony) {
  return snapshot.cut({std::bind_front(&minecraft::Testimony::saw, &testimony),
                       std::bind_front(&minecraft::Testimony::heard, &testimony)});
}

}  // namespace

Studio::Studio(const Settings& settings, Store& store, Vitals& vitals, int tick_rate)
    : settings_{&settings},
      store_{&store},
      vitals_{&vitals},
      feed_{tick_rate, settings.adapter},
      box_{feed_, settings.black_box} {
  for (const std::string& who : settings.hidden) {
    if (const std::optional<Uuid> uuid = Uuid::parse(who)) {
      box_.hide(*uuid);
    }
  }
}

Studio::~Studio() {
  report(0, 0);
}

void Studio::before_each_tick(std::weak_ptr<std::function<void()>> call) {
  std::erase_if(before_tick_, [](const auto& other) { return other.expired(); });
  before_tick_.push_back(std::move(call));
}

void Studio::prepare_tick() {
  for (const auto& weak : before_tick_) {
    if (const auto call = weak.lock()) {
      (*call)();
    }
  }
}

void Studio::meet(Uuid player, std::string_view name, bool first_hand) {
  // In any case, even in offline mode: to hide one too many is the lesser fault.
  if (std::ranges::any_of(settings_->hidden,
                          [name](const std::string& who) { return boost::iequals(who, name); })) {
    box_.hide(player);
  }
  Acquaintance& holder = players_[boost::to_lower_copy(std::string{name})];
  if (first_hand || !holder.first_hand) {
    holder = {player, ++meetings_, first_hand};
  }
  if (players_.size() > most_acquaintances) {
    std::erase_if(players_, [this](const auto& entry) {
      return entry.second.met + most_acquaintances / 2 < meetings_;
    });
  }
}

std::optional<Uuid> Studio::player_named(std::string_view name) const {
  const auto found = players_.find(boost::to_lower_copy(std::string{name}));
  return found == players_.end() ? Uuid::parse(name) : found->second.uuid;
}

Result<> Studio::capture(const Subject& subject, CaptureOptions options, OnSaved on_saved) {
  std::optional<Uuid> player;
  if (const Uuid* uuid = std::get_if<Uuid>(&subject)) {
    player = *uuid;
    options.header.attributes["subject"] = uuid->to_string();
  }
  auto save = [this, player, on_saved = std::move(on_saved)](const Snapshot& snapshot) {
    --awaited_;
    std::function<Result<Replay>()> cut = [snapshot] { return snapshot.cut(); };
    if (realm_ && player) {
      cut = [snapshot, player, statements = realm_->statements(*player)] {
        return cut_as_shown(snapshot, {*player, statements});
      };
    }
    saving_.push_back({store_->save(std::move(cut)), on_saved});
  };
  return box_.capture(subject, std::move(options), std::move(save)).map([this] { ++awaited_; });
}

void Studio::tick() {
  // The store saves in order, so only the first need be asked.
  while (!saving_.empty() &&
         saving_.front().receipt.wait_for(std::chrono::seconds{0}) == std::future_status::ready) {
    Saving done = std::move(saving_.front());
    saving_.pop_front();
    const Result<Receipt> receipt = done.receipt.get();
    if (receipt) {
      ++vitals_->captures_saved;
      spdlog::info("saved capture {}", receipt->id);
    } else {
      ++vitals_->captures_failed;
      spdlog::warn("a capture was not saved: {}", printable(receipt.error().message));
    }
    if (done.on_saved) {
      done.on_saved(receipt);
    }
  }
  const BlackBoxUsage usage = box_.usage();
  report(usage.bytes, usage.ground_bytes);
}

void Studio::report(std::uint64_t ring_bytes, std::uint64_t ground_bytes) {
  vitals_->ring_bytes += ring_bytes - std::exchange(ring_bytes_, ring_bytes);
  vitals_->ground_bytes += ground_bytes - std::exchange(ground_bytes_, ground_bytes);
}

}  // namespace afterimage
