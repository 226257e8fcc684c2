#include "chain.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

namespace afterimage {
namespace {

constexpr std::size_t link_size = sizeof(Sha256);

Sha256 link_of(ByteView bytes, Key key) {
  return key.empty() ? sha256(bytes) : hmac_sha256(key, bytes);
}

Sha256 link_of(ByteView header_link, ByteView last_link, RecordType type, ByteView payload,
               Key key) {
  ByteWriter covered;
  covered.raw(header_link);
  covered.raw(last_link);
  covered.fixed(static_cast<std::uint8_t>(type));
  covered.fixed(static_cast<std::uint32_t>(payload.size()));
  covered.raw(payload);
  return link_of(covered.view(), key);
}

RecordPlace place_from(ByteView prefix, std::size_t offset) {
  ByteReader in{prefix};
  return {static_cast<RecordType>(in.fixed<std::uint8_t>()), offset, in.fixed<std::uint32_t>()};
}

/// A record's frame starts within this many bytes of it: after its prefix and up to two varints.
constexpr std::size_t frame_reach = 24;

bool may_start_record(ByteView bytes) {
  constexpr std::string_view framed_types = "TSBGU";
  constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";
  const std::string_view start = as_text(bytes).substr(0, frame_reach);
  return framed_types.find(start.front()) != std::string_view::npos &&
         start.find(zstd_magic, RecordPlace::prefix_size) != std::string_view::npos;
}

}  // namespace

ChainWriter::ChainWriter(ByteWriter& out, ByteView seed, Key key)
    : out_{&out}, key_{key}, last_link_{link_of(seed, key)} {
  out.raw(last_link_);
}

void ChainWriter::append(RecordType type, ByteView payload) {
  last_link_ = link_of(header_link_, last_link_, type, payload, key_);
  if (type == RecordType::header) {
    header_link_.assign(last_link_.begin(), last_link_.end());
  }
  out_->fixed(static_cast<std::uint8_t>(type));
  out_->fixed(static_cast<std::uint32_t>(payload.size()));
  out_->raw(payload);
  out_->raw(last_link_);
}

Result<> ChainReader::check_start(std::size_t offset, ByteView seed) const {
  return source_->read(offset, link_size).and_then([&](const Bytes& link) -> Result<> {
    if (checks_ && !same_digest(link, link_of(seed, key_))) {
      return fail(Errc::corrupt, key_.empty() ? "the start of the file was edited or damaged"
                                              : "the key is wrong, or the file was edited");
    }
    return {};
  });
}

Result<RecordPlace> ChainReader::peek(std::size_t offset) const {
  return source_->read(offset, RecordPlace::prefix_size).map([&](const Bytes& prefix) {
    return place_from(prefix, offset);
  });
}

bool ChainReader::fits(RecordPlace place, ByteView bytes) const {
  const ByteView payload = bytes.subspan(link_size + RecordPlace::prefix_size, place.size);
  return same_digest(bytes.last(link_size),
                     link_of(header_link_, bytes.first(link_size), place.type, payload, key_));
}

Result<Bytes> ChainReader::read(RecordPlace place) const {
  return source_->read(place.offset - link_size, link_size + RecordPlace::overhead + place.size)
      .and_then([&](const Bytes& bytes) -> Result<Bytes> {
        const ByteView record = ByteView{bytes}.subspan(link_size);
        if (place_from(record, place.offset) != place || (checks_ && !fits(place, bytes))) {
          return fail(Errc::corrupt,
                      fmt::format("the record at byte {} was edited or damaged", place.offset));
        }
        const ByteView payload = record.subspan(RecordPlace::prefix_size, place.size);
        return Bytes{payload.begin(), payload.end()};
      });
}

Result<Bytes> ChainReader::read_header(RecordPlace place) {
  return read({RecordType::header, place.offset, place.size}).and_then([&](Bytes&& payload) {
    return source_->read(place.end() - link_size, link_size).map([&](Bytes&& link) {
      header_link_ = std::move(link);
      return std::move(payload);
    });
  });
}

std::optional<std::size_t> ChainReader::find_start(ByteView seed) const {
  const Bytes file = source_->read(0, source_->size()).value_or(Bytes{});
  const std::size_t offset = as_text(file).find(as_text(link_of(seed, key_)));
  return offset == std::string_view::npos ? std::nullopt : std::optional{offset};
}

Result<std::size_t> ChainReader::find_record(std::size_t offset, std::size_t& budget) const {
  constexpr std::size_t stride = 4096;
  const std::size_t size = source_->size();
  for (; offset < size; offset += stride) {
    const Result<Bytes> window =
        source_->read(offset, std::min(stride + frame_reach, size - offset));
    if (!window) {
      return fail(window.error());
    }
    for (std::size_t i = 0; i < std::min(stride, window->size()); ++i) {
      const ByteView rest = ByteView{*window}.subspan(i);
      const RecordPlace place = place_from(rest, offset + i);
      if (!may_start_record(rest) || place.end() > size || place.size > budget) {
        continue;
      }
      if (const Result<Bytes> payload = read(place); payload || payload.error().code == Errc::io) {
        return payload.map([&](const Bytes& /*payload*/) { return place.offset; });
      }
      budget -= place.size;
    }
  }
  return size;
}

bool ChainReader::fits_to_the_end(RecordPlace place) const {
  const std::size_t rest = source_->size() - place.offset;
  const Result<Bytes> bytes = source_->read(place.offset - link_size, link_size + rest);
  return bytes && rest >= RecordPlace::overhead &&
         fits({place.type, place.offset, rest - RecordPlace::overhead}, *bytes);
}

}  // namespace afterimage
