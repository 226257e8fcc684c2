#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "disk.hpp"
#include "minecraft/frames.hpp"

namespace afterimage::review {

/// The HTML file: the page, which is the same for every recording, and then parts for its script
/// to read. A part is deflated and in base64, so nothing that was recorded is ever markup.
///
/// The first fault sticks, and `commit` reports it.
class Document {
 public:
  explicit Document(NewFile file);

  /// Several parts may have one name, and they keep their order.
  void add(std::string_view name, ByteView bytes);

  bool ok() const { return written_.has_value(); }
  [[nodiscard]] Result<> commit();

 private:
  void write(std::string_view text);

  NewFile file_;
  minecraft::Zlib zlib_{6};
  Result<> written_;
};

/// Rows without number, which go out as parts of one name for the page to join again.
class RowStream {
 public:
  RowStream(Document& document, std::string_view name) : document_{&document}, name_{name} {}

  /// Where to write the next row.
  ByteWriter& row();
  /// The same for rows in order of time, which each start with the frames since the last.
  ByteWriter& row_at(std::int64_t frame);
  void flush();

 private:
  Document* document_;
  std::string_view name_;
  ByteWriter rows_;
  std::int64_t frame_ = 0;
};

/// How a part names an actor who may be absent: by its index plus one, or zero.
inline void write_actor(ByteWriter& out, std::optional<ActorIndex> actor) {
  out.varint(actor ? static_cast<std::uint64_t>(*actor) + 1 : 0);
}

/// How a part gives a coordinate. A centimetre is two pixels at the closest zoom.
inline std::int64_t to_centimetres(double blocks) {
  return std::llround(blocks * 100);
}

}  // namespace afterimage::review
