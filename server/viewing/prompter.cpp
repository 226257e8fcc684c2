#include "viewing/prompter.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "minecraft/outbound/chat.hpp"
#include "venue.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::size_t longest_line = 1024;
constexpr std::size_t most_requests = 256;
constexpr std::size_t requests_a_tick = 4;

}  // namespace

bool Prompter::request(std::string_view line, std::optional<std::int32_t> completion) {
  if (requests_.size() == most_requests) {
    return false;
  }
  line = line.substr(0, longest_line);
  requests_.push_back(
      {std::string{line}, completion, completion ? Intent::none : intent_of(*viewer_, line)});
  return true;
}

void Prompter::tick() {
  for (std::size_t n = 0; n < requests_a_tick && !requests_.empty() && !errand_; ++n) {
    const auto& [line, completion, intent] = requests_.front();
    errand_intent_ = intent;
    if (!completion) {
      obey(line);
    } else if (viewer_->programme().catalog() && entries_fresh_for_ == 0) {
      refresh_entries();
      break;
    } else {
      const Completions found = complete_command(*viewer_, line);
      minecraft::send_completions(*outlet_, *completion, line, found.start, found.words);
    }
    requests_.pop_front();
  }
  if (errand_) {
    overtake_errand();
  }
  if (errand_) {
    answer(std::exchange(errand_, nullptr));
  } else if (entries_fresh_for_ > 0) {
    --entries_fresh_for_;
  }
}

/// Runs one command that has no need to wait for the catalog.
void Prompter::overtake_errand() {
  auto next = std::ranges::find(requests_, Intent::end, &Request::intent);
  if (next == requests_.end()) {
    next =
        std::ranges::find_if(requests_, [](const Request& r) { return r.intent != Intent::none; });
    if (next != requests_.end() && next->intent == Intent::control &&
        errand_intent_ != Intent::start) {
      obey(next->line);
      requests_.erase(next);
    }
    return;
  }

  // What they asked to watch before they asked to leave is called off, with its controls.
  const std::string line = next->line;
  const bool called_off =
      errand_intent_ == Intent::start ||
      std::ranges::count(requests_.begin(), next, Intent::start, &Request::intent) > 0;
  ++next;
  requests_.erase(std::remove_if(requests_.begin(), next,
                                 [](const Request& r) { return r.intent != Intent::none; }),
                  next);
  if (errand_intent_ == Intent::start) {
    errand_ = nullptr;
  }
  if (called_off) {
    viewer_->tell("The replay that you asked for will not start.");
  }
  if (!called_off || viewer_->show() || viewer_->race().on() || !viewer_->auditorium().live()) {
    obey(line);
  }
}

void Prompter::refresh_entries() {
  entries_fresh_for_ = std::chrono::seconds{5} / Service::period;
  await(viewer_->programme().catalog()->find(viewer_->programme().search_as(viewer_->patron())),
        [this](const std::vector<Entry>& entries) {
          entries_ = entries;
          return Result<Reply>{};
        });
}

Result<Reply> Prompter::catalog_failed(const Error& error) {
  spdlog::warn("the catalog failed a viewer: {}", printable(error.message));
  return fail(Errc::invalid, error.code == Errc::io || error.code == Errc::limit
                                 ? "The catalog is not answering. Try again in a moment."
                                 : "That recording is gone, or cannot be read.");
}

void Prompter::obey(std::string_view line) {
  answer([&] { return run_command(*viewer_, line); });
}

void Prompter::answer(const Errand& errand) {
  const std::optional<Result<Reply>> reply = errand();
  if (!reply) {
    errand_ = errand;
  } else if (!*reply) {
    viewer_->complain(reply->error());
  } else {
    for (const Line& line : **reply) {
      viewer_->tell(line);
    }
  }
}

}  // namespace afterimage::viewing
