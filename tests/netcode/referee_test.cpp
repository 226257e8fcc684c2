#include <limits>

#include <afterimage/referee.hpp>

#include "testing.hpp"

using namespace afterimage;
using namespace std::chrono_literals;
using enum Correction::Reason;

TEST_CASE("a client that strays past the threshold is sent to where the server has it") {
  Referee referee{{}, {.threshold = 0.5}};
  CHECK_FALSE(referee.check(1s, {1.5, 0, 0}, Vec3{1, 0, 0}));
  CHECK(referee.check(1s, {2.51, 0, 0}, Vec3{2, 0, 0}) == Correction{{2, 0, 0}, strayed});
  CHECK(referee.check(1s, {2.51, 0, 0}, Vec3{2, 0, 0}) == Correction{{2, 0, 0}, strayed});
  CHECK(referee.check(1s, {30, 0, 0}, Vec3{3, 0, 0}) == Correction{{3, 0, 0}, too_fast});
  // The server itself threw them there.
  CHECK_FALSE(referee.check(1s, {90, 0, 0}, Vec3{90, 0, 0}));
}

TEST_CASE("a client that moves itself too fast is sent back to its last good place") {
  Referee referee{{}, {.max_speed = 4}};
  CHECK_FALSE(referee.check(250ms, {1, 0, 0}));
  CHECK(referee.check(250ms, {2.01, 0, 0}) == Correction{{1, 0, 0}, too_fast});

  referee.place({500, 0, 0});
  CHECK_FALSE(referee.check(250ms, {501, 0, 0}));
}

TEST_CASE("claims that arrive together stand, but waiting saves up no more than the burst") {
  Referee referee{{}, {.max_speed = 8, .burst = 500ms}};
  CHECK_FALSE(referee.check(60s, {1, 0, 0}));
  for (const double x : {2, 3, 4, 5}) {
    CHECK_FALSE(referee.check(0s, {x, 0, 0}));
  }
  CHECK(referee.check(0s, {6, 0, 0}) == Correction{{5, 0, 0}, too_fast});
}

TEST_CASE("a claim that is not a number is corrected, and spoils no later one") {
  const Vec3 nowhere{std::numeric_limits<double>::quiet_NaN(), 0, 0};
  Referee referee{{1, 0, 0}};
  CHECK(referee.check(1s, nowhere) == Correction{{1, 0, 0}, too_fast});
  CHECK(referee.check(1s, nowhere, Vec3{2, 0, 0}) == Correction{{2, 0, 0}, too_fast});
  CHECK_FALSE(referee.check(1s, {3, 0, 0}));
}
