#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

namespace afterimage::testing {

/// A temporary folder, removed with all that is in it.
class Folder {
 public:
  Folder() : Folder{std::filesystem::temp_directory_path()} {}
  explicit Folder(const std::filesystem::path& parent)
      : path_{parent / ("afterimage-" + std::to_string(std::random_device{}()))} {
    std::filesystem::create_directory(path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace afterimage::testing
