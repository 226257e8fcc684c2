#pragma once

#include <string>
#include <utility>

#include <tl/expected.hpp>

namespace afterimage {

/// The kind of a failure, for code to act on. A later release may add more.
enum class Errc {
  invalid,      ///< An argument or an input that makes no sense.
  limit,        ///< Something past a limit in docs/limits.md.
  corrupt,      ///< Stored bytes that were edited, cut or damaged.
  unsupported,  ///< A newer format, or an unknown protocol.
  io,           ///< The operating system said no.
};

struct Error {
  Errc code;
  std::string message;  ///< Names the cause, for a person. Do not parse it.
};

/// The one way to fail in Afterimage: whatever can go wrong returns a Result. Nothing throws but
/// the allocator and your own callbacks.
template <class T = void>
using Result = tl::expected<T, Error>;

/// A failure, to be returned as a `Result` of any type.
[[nodiscard]] inline tl::unexpected<Error> fail(Error error) {
  return tl::unexpected<Error>{std::move(error)};
}

[[nodiscard]] inline tl::unexpected<Error> fail(Errc code, std::string message) {
  return fail(Error{code, std::move(message)});
}

}  // namespace afterimage
