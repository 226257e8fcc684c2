#include "review/document.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>
#include <openssl/evp.h>

#include "digest.hpp"
#include "review/sources.hpp"

namespace afterimage::review {
namespace {

constexpr std::size_t most_rows_held = std::size_t{1} << 20;

std::string to_base64(ByteView bytes) {
  std::string text(4 * ((bytes.size() + 2) / 3), '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                  static_cast<int>(bytes.size()));
  return text;
}

}  // namespace

Document::Document(NewFile file) : file_{std::move(file)} {
  const std::string script = sources::script();
  write(fmt::format(fmt::runtime(sources::markup()), fmt::arg("style", sources::style()),
                    fmt::arg("style_hash", to_base64(sha256(as_bytes(sources::style())))),
                    fmt::arg("script", script),
                    fmt::arg("script_hash", to_base64(sha256(as_bytes(script))))));
}

void Document::add(std::string_view name, ByteView bytes) {
  write(fmt::format("<script type=\"application/zlib\" data-part=\"{}\">{}</script>\n", name,
                    to_base64(zlib_.deflate(bytes))));
}

Result<> Document::commit() {
  return written_.and_then([&] { return file_.commit(); });
}

void Document::write(std::string_view text) {
  if (written_) {
    written_ = file_.write(as_bytes(text));
  }
}

ByteWriter& RowStream::row() {
  if (rows_.size() >= most_rows_held) {
    flush();
  }
  return rows_;
}

ByteWriter& RowStream::row_at(std::int64_t frame) {
  row().varint(static_cast<std::uint64_t>(frame - std::exchange(frame_, frame)));
  return rows_;
}

void RowStream::flush() {
  document_->add(name_, rows_.view());
  rows_.clear();
}

}  // namespace afterimage::review
