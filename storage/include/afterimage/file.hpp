#pragma once

// Replays as `.aimg` files, and as the same bytes for a database column. Any thread may call these;
// they compress, hash and wait for disks, so a game should not call them from its tick.
// They fail with `Errc::io` if the system refuses, `Errc::corrupt` if the bytes are damaged,
// `Errc::limit` if there are too many, and `Errc::unsupported` if the format is newer.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// A secret that signs a file, so that nobody without it can edit one unnoticed. Empty for none.
/// A signed file can be read without its key, but not checked. No call keeps the view.
using Key = std::span<const std::uint8_t>;

/// What to note down about a stored recording, to know it again.
struct Receipt {
  Tick first;
  Tick last;
  std::string digest;    ///< In hexadecimal. It covers the whole recording.
  std::string id;        ///< Its id in a catalog; for a file, its name without the extension.
  bool complete = true;  ///< False only from `verify`, for a journal.
};

/// What `recover` made.
struct Recovery {
  Receipt receipt;                  ///< Of the new file.
  std::vector<std::string> losses;  ///< What could not be saved, a sentence each, for a person.
};

/// As `save` and `load`, in memory.
[[nodiscard]] Result<std::vector<std::uint8_t>> to_bytes(const Replay& replay, Key key = {});
[[nodiscard]] Result<Replay> from_bytes(std::vector<std::uint8_t> bytes, Key key = {});

/// The file is on the disk when this returns. If it fails, what was at `path` is unharmed.
[[nodiscard]] Result<Receipt> save(const Replay& replay, const std::filesystem::path& path,
                                   Key key = {});
/// Reads the file into memory, still compressed, so that playing it never waits for the disk. A
/// journal is loaded as far as it was written.
[[nodiscard]] Result<Replay> load(const std::filesystem::path& path, Key key = {});

/// Checks every byte. A signed file needs its key, and with a key an unsigned file fails. A
/// journal that is sound up to its end passes, but is not `complete`: there may have been more.
[[nodiscard]] Result<Receipt> verify(const std::filesystem::path& path, Key key = {});

/// Saves what is whole of a journal, or of a file that was cut or damaged, as a finished file that
/// says it was `Dropped::interrupted`. Lost ticks are a gap with nobody in it. A file with nothing
/// wrong is saved as it is. With a key, `in` must be signed with it, only what checks under it is
/// kept, and `out` is signed; with none, `out` is not signed. `out` may be `in`.
[[nodiscard]] Result<Recovery> recover(const std::filesystem::path& in,
                                       const std::filesystem::path& out, Key key = {});

}  // namespace afterimage
