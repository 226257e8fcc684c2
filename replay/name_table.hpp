#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

namespace afterimage {

enum class NameId : std::uint32_t {};

/// Gives each distinct string a number, counting from zero. Its views last as long as it does.
class NameTable {
 public:
  NameTable() = default;
  NameTable(const NameTable&) = delete;
  NameTable& operator=(const NameTable&) = delete;
  ~NameTable() = default;

  NameId id_of(std::string_view name) {
    if (const auto known = ids_.find(name); known != ids_.end()) {
      return known->second;
    }
    const auto id = static_cast<NameId>(names_.size());
    ids_.emplace(names_.emplace_back(name), id);
    bytes_ += name.size();
    return id;
  }

  /// The table's own copy of `name`.
  std::string_view keep(std::string_view name) { return (*this)[id_of(name)]; }

  std::string_view operator[](NameId id) const { return names_[static_cast<std::size_t>(id)]; }
  const std::deque<std::string>& all() const { return names_; }
  std::size_t bytes() const { return bytes_; }

 private:
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, NameId> ids_;
  std::size_t bytes_ = 0;
};

}  // namespace afterimage
