#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "sharing.hpp"

namespace afterimage {

/// A run of items from an endless row, held in pages that its copies share. Positions count from
/// the start of the row. An item never changes, so any thread may read a copy.
template <class T, std::size_t page_size>
class Stretch {
 public:
  std::size_t first() const { return first_; }
  std::size_t end() const { return end_; }
  std::size_t size() const { return end_ - first_; }

  const T& operator[](std::size_t position) const {
    return (*pages_[position / page_size - first_ / page_size])[position % page_size];
  }

  /// Makes `items` a copy of those from position `from` up to `to`.
  void copy(std::size_t from, std::size_t to, std::vector<T>& items) const {
    items.clear();
    items.reserve(to - from);
    for (std::size_t position = from; position < to; position = from + items.size()) {
      const T* run = &(*this)[position];
      items.insert(items.end(), run,
                   run + std::min(to - position, page_size - position % page_size));
    }
  }

 private:
  template <class, std::size_t>
  friend class Strip;

  using Page = std::array<T, page_size>;

  std::vector<std::shared_ptr<Page>> pages_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

/// Somebody else's stretch, which may be that of a strip that is still being written.
template <class T, std::size_t page_size>
using Lent = const Stretch<T, page_size>&;

/// Writes a stretch: items go on at its end and come off at its start. Pages that no copy holds are
/// used again, so a strip of steady length allocates nothing.
template <class T, std::size_t page_size>
class Strip {
 public:
  using Items = Stretch<T, page_size>;

  const Items& items() const { return items_; }
  std::size_t memory() const { return (items_.pages_.size() + spare_.size()) * sizeof(Page); }

  void push(const T& item) { append({&item, 1}); }

  void append(std::span<const T> rest) {
    while (!rest.empty()) {
      const std::size_t used = items_.end_ % page_size;
      if (used == 0) {
        items_.pages_.push_back(take_page());
      }
      const std::size_t count = std::min(rest.size(), page_size - used);
      std::copy_n(rest.data(), count, &(*items_.pages_.back())[used]);
      items_.end_ += count;
      rest = rest.subspan(count);
    }
  }

  /// `position` is at most the end.
  void drop_before(std::size_t position) {
    position = std::max(position, items_.first_);
    for (std::size_t n = position / page_size - items_.first_ / page_size; n > 0; --n) {
      keep_page(std::move(items_.pages_.front()));
      items_.pages_.erase(items_.pages_.begin());
    }
    items_.first_ = position;
  }

 private:
  using Page = Items::Page;

  static constexpr std::size_t most_spare = 8;

  std::shared_ptr<Page> take_page() {
    if (spare_.empty()) {
      return std::make_shared<Page>();
    }
    std::shared_ptr<Page> page = std::move(spare_.back());
    spare_.pop_back();
    return page;
  }

  void keep_page(std::shared_ptr<Page> page) {
    if (spare_.size() < most_spare && is_sole_owner(page)) {
      if constexpr (!std::is_trivially_destructible_v<T>) {
        page->fill(T{});
      }
      spare_.push_back(std::move(page));
    }
  }

  Items items_;
  std::vector<std::shared_ptr<Page>> spare_;
};

}  // namespace afterimage
