#include "minecraft/inbound/archive.hpp"

#include <array>

#include <fmt/format.h>
#include <zip.h>

#include "bytes.hpp"

namespace afterimage::minecraft::inbound {
namespace {

Error open_error(int code) {
  if (code == ZIP_ER_NOZIP) {
    return {Errc::invalid, "not a ZIP file, or one whose end is missing"};
  }
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  Error described{code == ZIP_ER_INCONS ? Errc::corrupt : Errc::io, zip_error_strerror(&error)};
  zip_error_fini(&error);
  return described;
}

}  // namespace

void ArchiveEntry::Close::operator()(zip_file* file) const {
  zip_fclose(file);
}

Result<std::size_t> ArchiveEntry::read(std::span<std::uint8_t> into) {
  const zip_int64_t size = zip_fread(file_.get(), into.data(), into.size());
  if (size < 0) {
    return fail(Errc::corrupt, zip_file_strerror(file_.get()));
  }
  return static_cast<std::size_t>(size);
}

void Archive::Close::operator()(zip* archive) const {
  zip_discard(archive);
}

Result<Archive> Archive::open(const std::filesystem::path& path) {
  int code = 0;
  zip* archive = zip_open(path.c_str(), ZIP_RDONLY, &code);
  if (!archive) {
    return fail(open_error(code));
  }
  return Archive{archive};
}

bool Archive::has(const char* name) const {
  return zip_name_locate(zip_.get(), name, 0) >= 0;
}

Result<ArchiveEntry> Archive::entry(const char* name) const {
  zip_stat_t stat;
  if (zip_stat(zip_.get(), name, 0, &stat) != 0) {
    return fail(Errc::invalid, fmt::format("it has no {}", name));
  }
  // Deflate, which is all that ReplayMod has, inflates a thousandfold at most. bzip2 would let a
  // kilobyte stand for gigabytes.
  if (stat.comp_method != ZIP_CM_STORE && stat.comp_method != ZIP_CM_DEFLATE) {
    return fail(Errc::unsupported, fmt::format("{} is not stored or deflated", name));
  }
  zip_file* file = zip_fopen_index(zip_.get(), stat.index, 0);
  if (!file) {
    return fail(Errc::corrupt, fmt::format("{}: {}", name, zip_strerror(zip_.get())));
  }
  return ArchiveEntry{file, stat.size};
}

Result<std::string> Archive::text(const char* name, std::size_t most) const {
  auto file = entry(name);
  if (!file) {
    return fail(file.error());
  }
  std::string text;
  std::array<std::uint8_t, 4096> piece{};
  while (text.size() <= most) {
    const auto size = file->read(piece);
    if (!size) {
      return fail(Errc::corrupt, fmt::format("{}: {}", name, size.error().message));
    }
    if (*size == 0) {
      return text;
    }
    text += as_text(ByteView{piece}.first(*size));
  }
  return fail(Errc::limit, fmt::format("{} is longer than {} bytes", name, most));
}

}  // namespace afterimage::minecraft::inbound
