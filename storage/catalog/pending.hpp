#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/file.hpp>

#include "catalog/catalog.hpp"

namespace afterimage::catalog {

using Warn = std::function<void(std::string_view warning)>;

/// The folder where recordings wait for the catalog, as `ID.aimg`. Processes may share it: a file
/// belongs to whoever holds its `flock`, be that a live journal or another process taking it in.
class Pending {
 public:
  /// `catalog` and `key` must outlive it.
  Pending(Catalog& catalog, Key key, Warn warn)
      : catalog_{&catalog}, key_{key}, warn_{std::move(warn)} {}

  /// The file is on the disk when this returns.
  [[nodiscard]] Result<> keep(const std::string& id, ByteView file) const;

  /// The ids that may be ready to go in. Also clears away what killed writers left half made.
  std::vector<std::string> list();

  /// Moves a file into the catalog, if it is there and nobody holds it, and says whether it did. A
  /// journal is recovered. One that cannot go in is kept, and warned of once. Fails only if the
  /// database does.
  [[nodiscard]] Result<bool> take_in(const std::string& id);
  /// Waits, for a while, if another process is taking this finished file in.
  void await_others(const std::string& id) const;

 private:
  using Clock = std::chrono::steady_clock;

  /// Of a file that could not go in. It is tried again if it changes, or when the time comes.
  struct Refusal {
    std::filesystem::file_time_type written;
    Clock::time_point retry;
  };

  std::filesystem::path path_of(const std::string& id) const {
    return catalog_->location().pending_file(id);
  }

  void set_aside(const std::string& id, const Error& error);

  Catalog* catalog_;
  Key key_;
  Warn warn_;
  std::map<std::string, Refusal> refused_;
};

}  // namespace afterimage::catalog
