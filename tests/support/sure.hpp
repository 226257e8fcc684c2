#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include <afterimage/result.hpp>

namespace afterimage::testing {

/// The value of a result that must have one, for code that runs without Catch2.
template <class T>
T sure(Result<T> result) {
  if (!result) {
    throw std::logic_error{result.error().message};
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

}  // namespace afterimage::testing
