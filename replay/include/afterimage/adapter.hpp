#pragma once

#include <optional>
#include <string>
#include <vector>

namespace afterimage {

/// What is particular to one game: what to leave out, and which of its numbers to record. It is
/// plain data, safe on any thread, and most often read by `<afterimage/adapter_file.hpp>`.
struct Adapter {
  struct Parameter {
    std::string name;
    /// A value is recorded only once it is further than this from the last that was.
    double tolerance = 0;

    friend bool operator==(const Parameter&, const Parameter&) = default;
  };

  /// Kinds that only a recorder's `follow` keeps. They match in any letter case, and one with no
  /// namespace matches in all.
  std::vector<std::string> hidden;
  std::vector<std::string> hidden_if_invisible;

  // What `Feed::offer` keeps.
  std::vector<Parameter> match;
  std::vector<Parameter> team;
  std::vector<Parameter> actor;
  /// The match's number that is recorded as `tracks::clock`.
  std::optional<Parameter> clock;

  friend bool operator==(const Adapter&, const Adapter&) = default;
};

}  // namespace afterimage
