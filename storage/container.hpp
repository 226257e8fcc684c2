#pragma once

// The .aimg container, as docs/format.md lays it out.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <afterimage/file.hpp>

#include "bytes.hpp"
#include "disk.hpp"
#include "progress.hpp"
#include "stored_section.hpp"

namespace afterimage {

inline constexpr std::array<std::uint8_t, 8> file_signature{0x89, 'A',  'I',  'M',
                                                            'G',  '\r', '\n', 0};
inline constexpr std::uint16_t file_format = 1;

[[nodiscard]] Result<Bytes> write_container(const Replay& replay, Key key,
                                            const Progress& progress = {});
/// `save`, with progress.
[[nodiscard]] Result<Receipt> save_container(const Replay& replay,
                                             const std::filesystem::path& path, Key key,
                                             const Progress& progress,
                                             IfTaken if_taken = IfTaken::replace);

struct Container {
  Replay replay;
  bool is_signed = false;
  std::string digest;
  std::size_t size = 0;
  std::vector<SectionKey> sections;
  /// False for a journal. Its replay and its digest end with its last whole instalment.
  bool complete = true;
  std::size_t torn_bytes = 0;  ///< What a journal has after that, from a write that did not end.
};

/// Reads the header, the tables and the index. The rest is read, and checked, when it is needed.
/// A journal has no index, so all its links are checked now: a torn tail is left off, and any other
/// damage fails.
[[nodiscard]] Result<Container> open_container(const SourcePtr& source, Key key);
/// The same, from a file that stays open. Errors name the path.
[[nodiscard]] Result<Container> open_container(const std::filesystem::path& path, Key key);

/// Reads and decodes every piece, which checks it as far as can be done with the key that it was
/// opened with.
[[nodiscard]] Result<> read_through(const Replay& replay, const Progress& progress = {});

/// `read_through`, but a signed file must have been opened with its key. There are three outcomes:
/// a `complete` receipt for a whole file; another for a journal that is sound up to its end; and an
/// error for anything edited, cut or under the wrong key.
[[nodiscard]] Result<Receipt> verify_container(const Container& container, Key key,
                                               const Progress& progress = {});

}  // namespace afterimage
