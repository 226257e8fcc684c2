#include "chain.hpp"

#include <fmt/format.h>

namespace afterimage {
namespace {

constexpr std::size_t link_size = sizeof(Sha256);

Sha256 link_of(ByteView bytes, Key key) {
  return key.empty() ? sha256(bytes) : hmac_sha256(key, bytes);
}

}  // namespace

ChainWriter::ChainWriter(ByteWriter& out, ByteView seed, Key key) : out_{&out}, key_{key} {
  out.raw(link_of(seed, key));
}

void ChainWriter::append(RecordType type, ByteView payload) {
  const std::size_t previous_link = out_->size() - link_size;
  out_->fixed(static_cast<std::uint8_t>(type));
  out_->fixed(static_cast<std::uint32_t>(payload.size()));
  out_->raw(payload);
  out_->raw(link_of(out_->view().subspan(previous_link), key_));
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
    ByteReader in{prefix};
    return RecordPlace{static_cast<RecordType>(in.fixed<std::uint8_t>()), offset,
                       in.fixed<std::uint32_t>()};
  });
}

Result<Bytes> ChainReader::read(RecordPlace place) const {
  const std::size_t size = link_size + RecordPlace::overhead + place.size;
  return source_->read(place.offset - link_size, size)
      .and_then([&](const Bytes& bytes) -> Result<Bytes> {
        ByteReader in{ByteView{bytes}.subspan(link_size)};
        in.require(in.fixed<std::uint8_t>() == static_cast<std::uint8_t>(place.type));
        in.require(in.fixed<std::uint32_t>() == place.size);
        const ByteView payload = in.raw(place.size);
        const ByteView covered = ByteView{bytes}.first(size - link_size);
        if (!in.ok() || (checks_ && !same_digest(in.rest(), link_of(covered, key_)))) {
          return fail(Errc::corrupt,
                      fmt::format("the record at byte {} was edited or damaged", place.offset));
        }
        return Bytes{payload.begin(), payload.end()};
      });
}

}  // namespace afterimage
