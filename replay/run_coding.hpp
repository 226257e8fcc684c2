#pragma once

#include <span>

#include "columns.hpp"
#include "frame.hpp"

namespace afterimage {

enum class SegmentColumn {
  runs,
  keyframes,
  state_gaps,
  states,
  health_gaps,
  healths,
  yaw,
  pitch,
  head,
  height,
  walk,
  tracks,
  mark_times,
  marks,
  mark_details,
  records,
  record_bytes,
  count,
};

using SegmentWriter = ColumnWriter<SegmentColumn>;
using SegmentReader = ColumnReader<SegmentColumn>;

/// Writes one run's frames, of which there is at least one, with whichever predictors fit it best.
void encode_run(std::span<const Frame> frames, int look_steps, SegmentWriter& out);

/// Fills `frames`. Whatever `in` holds, they are left in range; ask `in` whether they are right.
void decode_run(std::span<Frame> frames, int look_steps, SegmentReader& in);

}  // namespace afterimage
