#pragma once

// What the names on a command line stand for. None of these makes a data folder.

#include <filesystem>
#include <optional>
#include <string>

#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "catalog/catalog.hpp"
#include "container.hpp"
#include "disk.hpp"

namespace afterimage::cli {

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Whether it is an id or ends in `.aimg`. A file that has the name of an id hides that id.
bool names_a_recording(const std::filesystem::path& name);

/// The bytes of the recording with this path or id, which may still be waiting for the catalog.
/// Holes in its ground are warned of. Errors name it.
Result<SourcePtr> open_recording(const catalog::Location& location,
                                 const std::filesystem::path& name);

/// The same, opened without a key.
Result<Container> read_recording(const catalog::Location& location,
                                 const std::filesystem::path& name);

/// Fails if it would be SQLite's, and there is none.
Result<catalog::Catalog> existing_catalog(const catalog::Location& location);

/// The key is the file's bytes, less a line ending, which editors add and remove as they please.
/// With no path it is empty.
Result<Bytes> read_key(const std::optional<std::filesystem::path>& path);

}  // namespace afterimage::cli
