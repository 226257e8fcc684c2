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
                                             const Progress& progress);

struct Container {
  Replay replay;
  bool is_signed = false;
  std::string digest;
  std::size_t size = 0;
  std::vector<SectionKey> sections;
};

/// Reads the header, the tables and the index. The rest is read, and checked, when it is needed.
[[nodiscard]] Result<Container> open_container(const SourcePtr& source, Key key);
/// The same, from a file that stays open. Errors name the path.
[[nodiscard]] Result<Container> open_container(const std::filesystem::path& path, Key key);

/// Reads and decodes all the rest.
[[nodiscard]] Result<Receipt> verify_container(const Container& container, Key key,
                                               const Progress& progress = {});

}  // namespace afterimage
