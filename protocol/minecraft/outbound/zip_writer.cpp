#include "minecraft/outbound/zip_writer.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <tuple>

#include <zip.h>

namespace afterimage::minecraft {
namespace {

/// libzip's own choice is 9, which takes far longer for a file that is hardly smaller.
constexpr zip_uint32_t deflate_level = 6;

/// The first failure of our own callbacks, which libzip could only pass on as a number.
using Fault = std::optional<Error>;

zip_int64_t give_error(void* data, zip_uint64_t size, int code) {
  zip_error_t error;
  zip_error_init(&error);
  zip_error_set(&error, code, 0);
  return zip_error_to_data(&error, data, size);
}

/// Where libzip reads an entry's contents.
struct Inflow {
  const ZipEntry* entry;
  Fault* fault;
  ByteView piece;
  bool ended = false;

  zip_int64_t answer(void* data, zip_uint64_t size, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_READ:
        return read({static_cast<std::uint8_t*>(data), size});
      case ZIP_SOURCE_STAT:
        return sizeof(zip_stat_t);  // Nothing is known in advance.
      case ZIP_SOURCE_ERROR:
        return give_error(data, size, ZIP_ER_READ);
      default:
        return 0;
    }
  }

  zip_int64_t read(std::span<std::uint8_t> into) {
    if (piece.empty() && !ended) {
      const Result<ByteView> next = entry->next();
      if (!next) {
        *fault = next.error();
        return -1;
      }
      piece = *next;
      ended = piece.empty();
    }
    const ByteView taken = piece.first(std::min(piece.size(), into.size()));
    std::copy_n(taken.data(), taken.size(), into.data());
    piece = piece.subspan(taken.size());
    return std::ssize(taken);
  }
};

/// Where libzip writes the archive. It goes back to each entry's header once it knows the size.
struct Outflow {
  const WriteAt* write_at;
  Fault* fault;
  zip_uint64_t offset = 0;
  zip_uint64_t end = 0;

  zip_int64_t answer(void* data, zip_uint64_t size, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_WRITE:
        return write({static_cast<const std::uint8_t*>(data), size});
      case ZIP_SOURCE_SEEK_WRITE:
        return seek(zip_source_seek_compute_offset(offset, end, data, size, nullptr));
      case ZIP_SOURCE_TELL_WRITE:
        return static_cast<zip_int64_t>(offset);
      case ZIP_SOURCE_STAT:
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_ERROR:
        return give_error(data, size, ZIP_ER_WRITE);
      default:
        return 0;
    }
  }

  zip_int64_t write(ByteView bytes) {
    if (const Result<> written = (*write_at)(offset, bytes); !written) {
      *fault = written.error();
      return -1;
    }
    offset += bytes.size();
    end = std::max(end, offset);
    return std::ssize(bytes);
  }

  zip_int64_t seek(zip_int64_t to) {
    offset = to < 0 ? offset : static_cast<zip_uint64_t>(to);
    return std::min<zip_int64_t>(to, 0);
  }
};

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

/// `flow` must outlive it.
template <class Flow>
ZipSource source_for(Flow& flow) {
  const auto answer = [](void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    return static_cast<Flow*>(self)->answer(data, size, command);
  };
  return {zip_source_function_create(answer, &flow, nullptr), zip_source_free};
}

bool add_entry(zip_t* archive, Inflow& inflow) {
  ZipSource source = source_for(inflow);
  const zip_int64_t index = zip_file_add(archive, inflow.entry->name, source.get(), 0);
  if (index < 0) {
    return false;
  }
  std::ignore = source.release();  // The archive has it now.
  return zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), ZIP_CM_DEFLATE,
                                  deflate_level) == 0;
}

}  // namespace

Result<> write_zip(std::span<const ZipEntry> entries, const WriteAt& write) {
  Fault fault;
  Outflow outflow{&write, &fault};
  std::deque<Inflow> inflows;

  ZipSource target = source_for(outflow);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive{
      zip_open_from_source(target.get(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard};
  if (!archive) {
    return fail(Errc::io, "cannot start a ZIP file");
  }
  std::ignore = target.release();

  const bool added = std::ranges::all_of(entries, [&](const ZipEntry& entry) {
    return add_entry(archive.get(), inflows.emplace_back(Inflow{&entry, &fault}));
  });
  if (!added || zip_close(archive.get()) != 0) {
    return fail(fault.value_or(Error{Errc::io, zip_strerror(archive.get())}));
  }
  std::ignore = archive.release();  // Closing has freed it.
  return {};
}

}  // namespace afterimage::minecraft
