#pragma once

// The chat box: messages, and completions.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

void send_message(Outlet& outlet, std::string_view text, std::string_view colour);
/// A message that runs `command`, which has its slash, when it is clicked.
void send_link(Outlet& outlet, std::string_view text, std::string_view colour,
               std::string_view command);

/// Offers `words` in place of `typed` from its byte `start` on.
void send_completions(Outlet& outlet, std::int32_t request, std::string_view typed,
                      std::size_t start, std::span<const std::string> words);

}  // namespace afterimage::minecraft
