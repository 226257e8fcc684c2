#pragma once

#include <string>
#include <utility>

#include <afterimage.pb.h>

#include <afterimage/result.hpp>

namespace afterimage::api {

using plugin::Failure;

/// An error as a plugin is told it. The API has a few more codes than the library.
struct Refusal {
  Refusal(Failure::Code kind, std::string cause) : code{kind}, message{std::move(cause)} {}
  // Implicit, so that the library's errors can be passed on as they are.
  Refusal(Error error) : code{code_of(error.code)}, message{std::move(error.message)} {}

  static constexpr Failure::Code code_of(Errc code) {
    switch (code) {
      case Errc::invalid:
        return Failure::INVALID;
      case Errc::limit:
        return Failure::LIMIT;
      case Errc::corrupt:
        return Failure::CORRUPT;
      case Errc::unsupported:
        return Failure::UNSUPPORTED;
      case Errc::io:
        return Failure::UNAVAILABLE;
    }
    return Failure::UNKNOWN;
  }

  Failure::Code code;
  std::string message;
};

template <class T = void>
using Outcome = tl::expected<T, Refusal>;

[[nodiscard]] inline tl::unexpected<Refusal> refuse(Refusal refusal) {
  return tl::unexpected<Refusal>{std::move(refusal)};
}

[[nodiscard]] inline tl::unexpected<Refusal> refuse(Failure::Code code, std::string message) {
  return refuse({code, std::move(message)});
}

template <class T>
Outcome<T> outcome_of(Result<T> result) {
  return std::move(result).map_error([](Error&& error) { return Refusal{std::move(error)}; });
}

/// For `map_error`, where the library says of something missing that it is invalid.
inline Refusal as_missing(const Error& error) {
  return error.code == Errc::invalid ? Refusal{Failure::NOT_FOUND, error.message} : Refusal{error};
}

}  // namespace afterimage::api
