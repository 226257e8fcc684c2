#include "run_coding.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>
#include <vector>

#include "prediction.hpp"

namespace afterimage {
namespace {

using enum SegmentColumn;

struct Angle {
  std::uint16_t Frame::* field;
  SegmentColumn column;
};

constexpr std::array angles{Angle{&Frame::yaw, yaw}, Angle{&Frame::pitch, pitch},
                            Angle{&Frame::head, head}};

constexpr std::int64_t max_residual = 8 * max_millimetres;

// What seldom changes is stored as its first value and then, for each change, the frames since the
// last and the new value. A gap of zero ends the list.

template <class Field, class Write>
void encode_changes(std::span<const Frame> frames, Field Frame::* field, ByteWriter& gaps,
                    Write write) {
  write(frames.front().*field);
  std::size_t changed = 0;
  for (std::size_t i = 1; i < frames.size(); ++i) {
    if (frames[i].*field != frames[changed].*field) {
      gaps.varint(i - std::exchange(changed, i));
      write(frames[i].*field);
    }
  }
  gaps.varint(0);
}

template <class Field, class Read>
void decode_changes(std::span<Frame> frames, Field Frame::* field, ByteReader& gaps, Read read) {
  while (!frames.empty()) {
    const Field value = read();
    const std::size_t gap = gaps.at_most(frames.size() - 1);
    const std::size_t length = gap == 0 ? frames.size() : gap;
    for (Frame& frame : frames.first(length)) {
      frame.*field = value;
    }
    frames = frames.subspan(length);
  }
}

/// `residuals(predictor, frames, take)` calls `take` with each error in guessing the last frame.
/// Writes those of the predictor, up to `last`, that makes them smallest.
template <class Residuals>
void encode_predicted(std::span<const Frame> frames, Predictor last, SegmentWriter& out,
                      SegmentColumn column, Residuals residuals) {
  Predictor best = Predictor::constant;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::vector<std::int64_t> smallest;
  std::vector<std::int64_t> tried;
  for (const Predictor predictor : {Predictor::hold, Predictor::linear, Predictor::physics}) {
    if (predictor > last || least == 0) {
      break;
    }
    tried.resize(2 * frames.size());
    auto end = tried.begin();
    std::size_t bits = 0;
    for (std::size_t size = 2; size <= frames.size() && bits < least; ++size) {
      residuals(predictor, frames.first(size), [&](std::int64_t residual) {
        *end++ = residual;
        bits +=
            static_cast<std::size_t>(std::bit_width(static_cast<std::size_t>(std::abs(residual))));
      });
    }
    if (bits < least) {
      least = bits;
      best = bits == 0 && predictor == Predictor::hold ? Predictor::constant : predictor;
      tried.erase(end, tried.end());
      smallest.swap(tried);
    }
  }

  out[runs].varint(static_cast<std::uint64_t>(best));
  if (best != Predictor::constant) {
    for (const std::int64_t residual : smallest) {
      out[column].zigzag(residual);
    }
  }
}

/// `correct(predictor, frames, next)` sets the last frame from its guess and the errors that
/// `next` gives.
template <class Correct>
void decode_predicted(std::span<Frame> frames, Predictor last, SegmentReader& in,
                      SegmentColumn column, Correct correct) {
  const auto predictor = static_cast<Predictor>(in[runs].at_most(static_cast<std::size_t>(last)));
  const auto next = [&] {
    return predictor == Predictor::constant ? 0 : read_within(in[column], max_residual);
  };
  for (std::size_t size = 2; size <= frames.size(); ++size) {
    correct(predictor, frames.first(size), next);
  }
}

}  // namespace

// These two are flattened, so that each loop over frames has its predictor in it and makes no call.

[[gnu::flatten]] void encode_run(std::span<const Frame> frames, int look_steps,
                                 SegmentWriter& out) {
  for (const std::int64_t coordinate : frames.front().position) {
    out[keyframes].zigzag(coordinate);
  }
  encode_changes(frames, &Frame::state, out[state_gaps],
                 [&](std::uint16_t state) { out[states].varint(state); });
  encode_changes(frames, &Frame::health, out[health_gaps],
                 [&](float health) { out[healths].fixed(health); });

  for (const Angle angle : angles) {
    out[keyframes].varint(frames.front().*angle.field);
    encode_predicted(frames, Predictor::linear, out, angle.column,
                     [&](Predictor predictor, std::span<const Frame> past, auto take) {
                       const std::int64_t guess = predict_angle(predictor, past, angle.field);
                       take(nearest_turn(past.back().*angle.field - guess, look_steps));
                     });
  }
  encode_predicted(frames, Predictor::physics, out, height,
                   [](Predictor predictor, std::span<const Frame> past, auto take) {
                     take(past.back().position[1] - predict_height(predictor, past));
                   });
  encode_predicted(frames, Predictor::physics, out, walk,
                   [&](Predictor predictor, std::span<const Frame> past, auto take) {
                     const auto [x, z] = predict_walk(predictor, past, look_steps);
                     take(past.back().position[0] - x);
                     take(past.back().position[2] - z);
                   });
}

[[gnu::flatten]] void decode_run(std::span<Frame> frames, int look_steps, SegmentReader& in) {
  for (std::int64_t& coordinate : frames.front().position) {
    coordinate = read_within(in[keyframes], max_millimetres);
  }
  decode_changes(frames, &Frame::state, in[state_gaps], [&] {
    const std::size_t state = in[states].at_most(Frame::max_state);
    const bool known = static_cast<Pose>(state & Frame::pose_mask) <= Pose::dying;
    return static_cast<std::uint16_t>(in[states].require(known) ? state : 0);
  });
  decode_changes(frames, &Frame::health, in[health_gaps], [&] {
    const auto health = in[healths].fixed<float>();
    return in[healths].require(std::isfinite(health)) ? health : 0;
  });

  for (const Angle angle : angles) {
    frames.front().*angle.field =
        read_id<std::uint16_t>(in[keyframes], static_cast<std::size_t>(look_steps));
    decode_predicted(frames, Predictor::linear, in, angle.column,
                     [&](Predictor predictor, std::span<Frame> past, auto next) {
                       const std::int64_t guess = predict_angle(predictor, past, angle.field);
                       past.back().*angle.field =
                           static_cast<std::uint16_t>(into_turn(guess + next(), look_steps));
                     });
  }

  const auto in_range = [&](std::int64_t coordinate) {
    return in[keyframes].require(std::abs(coordinate) <= max_millimetres) ? coordinate : 0;
  };
  decode_predicted(frames, Predictor::physics, in, height,
                   [&](Predictor predictor, std::span<Frame> past, auto next) {
                     past.back().position[1] = in_range(predict_height(predictor, past) + next());
                   });
  decode_predicted(frames, Predictor::physics, in, walk,
                   [&](Predictor predictor, std::span<Frame> past, auto next) {
                     const auto [x, z] = predict_walk(predictor, past, look_steps);
                     past.back().position[0] = in_range(x + next());
                     past.back().position[2] = in_range(z + next());
                   });
}

}  // namespace afterimage
