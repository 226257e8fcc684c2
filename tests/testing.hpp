#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <afterimage/result.hpp>

namespace afterimage::testing {

/// The value of a result that must have one.
template <class T>
T must(Result<T> result) {
  if (!result) {
    FAIL(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

/// Whether `result` is an error whose message has `words` in it.
template <class T>
bool fails_with(const Result<T>& result, std::string_view words) {
  UNSCOPED_INFO((result ? std::string{"no error"} : result.error().message));
  return !result && result.error().message.find(words) != std::string::npos;
}

/// A file in the `shared` folder beside the checkout. If it is absent, the test is reported as
/// skipped and should return.
inline std::optional<std::filesystem::path> shared_file(std::string_view name) {
  auto path = std::filesystem::path{AFTERIMAGE_SHARED_DIR} / name;
  if (!std::filesystem::exists(path)) {
    WARN("skipped: ../shared/" << name << " is absent");
    return std::nullopt;
  }
  return path;
}

}  // namespace afterimage::testing
