#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace afterimage {

/// Some of a feed's slots, each at most once. Adding one takes no branch.
class SlotList {
 public:
  /// Call it whenever the feed has more slots.
  void make_room(std::size_t slots) { slots_.resize(slots + 1); }

  void add_if(bool condition, std::uint32_t slot) {
    slots_[size_] = slot;
    size_ += condition ? 1 : 0;
  }

  void clear() { size_ = 0; }

  auto begin() const { return slots_.begin(); }
  auto end() const { return begin() + static_cast<std::ptrdiff_t>(size_); }

 private:
  std::vector<std::uint32_t> slots_;
  std::size_t size_ = 0;
};

}  // namespace afterimage
