#pragma once

#include <chrono>
#include <optional>

#include <afterimage/model.hpp>

namespace afterimage {

struct RefereeOptions {
  double threshold = 0.25;  ///< How far a client may be from where the server has it.
  double max_speed = 10;    ///< Units a second.
  /// Claims that the network held up arrive together, so this much unused time may be saved up.
  std::chrono::milliseconds burst{250};
};

/// Where a client must go back to, and why.
struct Correction {
  enum class Reason { strayed, too_fast };

  Vec3 position;
  Reason reason;

  friend bool operator==(const Correction&, const Correction&) = default;
};

/// Checks where one client says that it is. It is a plain value, for one thread at a time, and
/// cannot fail.
class Referee {
 public:
  explicit Referee(Vec3 start, const RefereeOptions& options = {})
      : options_{options}, position_{start} {}

  /// The server has moved the client itself.
  void place(Vec3 position) { position_ = position; }

  /// `elapsed` is the server's time since the last claim. If the server moves the client too,
  /// `simulated` is its own result, and a claim near that stands at any speed. A client that has
  /// not obeyed is corrected again, so a correction may be lost.
  [[nodiscard]] std::optional<Correction> check(std::chrono::nanoseconds elapsed, Vec3 claimed,
                                                std::optional<Vec3> simulated = {});

 private:
  RefereeOptions options_;
  Vec3 position_;     // The last that stood, or that it was sent to.
  double saved_ = 0;  // Distance that it could have gone, and has not.
};

}  // namespace afterimage
