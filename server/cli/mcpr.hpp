#pragma once

// export, to a file for ReplayMod.

#include <cstdint>
#include <optional>
#include <string_view>

#include "cli/commands.hpp"

namespace afterimage::cli {

/// A supported release, such as `1.21.4`, or its protocol.
std::optional<std::int32_t> parse_protocol(std::string_view text);
/// What `parse_protocol` takes, for a message.
std::string_view protocol_choices();

/// `protocol` is a supported one. With none, it is the newest.
Result<> run_export_mcpr(const Location& location, const Path& in, const Path& out,
                         std::optional<std::int32_t> protocol);

}  // namespace afterimage::cli
