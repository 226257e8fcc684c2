#pragma once

// The files of review/page/, as cmake/embed_page.cmake builds them into the program.

#include <string>
#include <string_view>

namespace afterimage::review::sources {

std::string_view markup();
std::string_view style();
/// All the modules, joined as one.
std::string script();

}  // namespace afterimage::review::sources
