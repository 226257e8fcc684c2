#include "minecraft/inbound/self.hpp"

#include <algorithm>
#include <cmath>

namespace afterimage::minecraft::inbound {

void Stopwatch::ask(Kind kind, std::int64_t id, Time now) {
  if (is_rough(kind) && rough_questions_left_ == 0) {
    return;
  }
  rough_questions_left_ -= is_rough(kind) ? 1 : 0;
  // Anti-cheat plugins send several pings a tick. Timing some of them is enough.
  constexpr std::size_t most_questions = 32;
  if (questions_.size() == most_questions) {
    questions_.pop_back();
  }
  questions_.push_back({kind, id, now});
}

std::optional<double> Stopwatch::answer(Kind kind, std::int64_t id, Time now) {
  const auto found = std::ranges::find_if(questions_, [&](const Question& question) {
    return question.kind == kind && question.id == id;
  });
  if (found == questions_.end()) {
    return std::nullopt;
  }
  const std::chrono::duration<double, std::milli> taken = now - found->asked;
  questions_.erase(questions_.begin(), std::next(found));
  if (is_rough(kind) && taken.count() >= rough_ceiling_) {
    return std::nullopt;
  }
  rough_ceiling_ = is_rough(kind) ? taken.count() : 0;
  return std::round(taken.count());
}

}  // namespace afterimage::minecraft::inbound
