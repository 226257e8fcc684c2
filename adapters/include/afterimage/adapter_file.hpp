#pragma once

// Adapters as TOML files, which docs/adapters.md describes. Any thread may call. An error names the
// file, the line and the key.

#include <filesystem>
#include <string_view>

#include <afterimage/adapter.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

[[nodiscard]] Result<Adapter> load_adapter(const std::filesystem::path& file);

/// The one `.toml` file in `folder` that is for this game and version, such as `1.4.2`. Fails if
/// there is none, if there are two, or if any file there is faulty.
[[nodiscard]] Result<Adapter> find_adapter(const std::filesystem::path& folder,
                                           std::string_view game, std::string_view version);

/// `adapters/minecraft.toml`, as it was built in. It lasts as long as the program.
const Adapter& minecraft_adapter();

}  // namespace afterimage
