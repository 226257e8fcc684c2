#include "minecraft/inbound/self.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace afterimage::minecraft::inbound {

void Inventory::open(std::int32_t window, std::size_t size) {
  if (window != 0) {
    container_ = window;
    container_size_ = static_cast<std::int64_t>(size);
  }
}

void Inventory::set(std::int32_t window, std::int64_t slot, std::string_view item) {
  // The player's own window has the head at 5, the feet at 8, the hotbar from 36, and the off hand.
  if (window == 0 && slot >= 5 && slot <= 8) {
    set(feet + 8 - slot, item);
  } else if (window == 0 && slot >= 36) {
    set(slot == 36 + hotbar ? off_hand : slot - 36, item);
  } else if (window != 0 && window == container_ && container_size_ >= 36) {
    set(slot - (container_size_ - hotbar), item);
  }
}

void Inventory::set(std::int64_t index, std::string_view item) {
  if (index >= 0 && std::cmp_less(index, items_.size())) {
    items_[static_cast<std::size_t>(index)] = item;
  }
}

void Inventory::hold(std::int32_t slot) {
  if (slot >= 0 && slot < hotbar) {
    held_ = static_cast<std::size_t>(slot);
  }
}

Equipment Inventory::equipment() const {
  return {items_[held_],    items_[off_hand], items_[feet],
          items_[feet + 1], items_[feet + 2], items_[feet + 3]};
}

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
