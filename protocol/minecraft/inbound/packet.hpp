#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <afterimage/model.hpp>

#include "limits.hpp"
#include "minecraft/unicode.hpp"
#include "minecraft/version.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft::inbound {

/// The longest name that we keep, in UTF-16 units.
inline constexpr std::size_t max_name_length = 256;
static_assert(3 * max_name_length <= max_name_size);

/// A packet that is being read, and the version that it is in. A value that makes no sense is a
/// fault like any other.
class Packet : public PacketReader {
 public:
  Packet(const Version& version, ByteView bytes) : PacketReader{bytes}, version_{&version} {}

  const Version& version() const { return *version_; }
  bool since(std::int32_t protocol) const { return version_->protocol() >= protocol; }

  /// A string that is to be kept, as valid UTF-8.
  std::string text(std::size_t most = max_name_length) { return valid_utf8(string(most)); }

  /// A float that must be finite.
  float real() {
    const auto value = fixed<float>();
    return require(std::isfinite(value)) ? value : 0;
  }

  /// Three doubles that must be within `max_coordinate`.
  Vec3 point() {
    const Vec3 at = vec3();
    return require(in_range(at)) ? at : Vec3{};
  }

  /// The result of looking up an id, which must have been found.
  template <class T>
  T known(std::optional<T> found) {
    require(found.has_value());
    return std::move(found).value_or(T{});
  }

  /// Reads a count, and calls `read` that many times or until a fault.
  template <class Read>
  void each(Read read) {
    for (std::size_t left = count(); left > 0 && ok(); --left) {
      read();
    }
  }

  /// As `each`, and gives what the calls gave. More than `most` is a fault.
  template <class Read>
  std::vector<std::invoke_result_t<Read>> list(std::size_t most, Read read) {
    std::vector<std::invoke_result_t<Read>> items;
    for (std::size_t left = at_most(most); left > 0 && ok(); --left) {
      items.push_back(read());
    }
    return items;
  }

  /// Calls `read` a level further down. Items hold items, and the sender chooses how deep.
  template <class Read>
  void nested(Read read) {
    ++depth_;
    if (require(depth_ <= max_depth)) {
      read();
    }
    --depth_;
  }

  /// Stops at a field of unknown length. It is a fault, but one that casts no doubt on what came
  /// before it.
  void hide_rest() {
    rest_hidden_ = rest_hidden_ || ok();
    reject();
  }
  bool rest_hidden() const { return rest_hidden_; }

 private:
  static constexpr int max_depth = 64;

  const Version* version_;
  int depth_ = 0;
  bool rest_hidden_ = false;
};

}  // namespace afterimage::minecraft::inbound
