#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <afterimage/result.hpp>

namespace afterimage::csv {

using Cells = std::span<const std::string>;

/// Takes the first line off `text`, with its ending, which is LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

/// Calls `visit(cells)` for each row that has something in it, until one fails. Errors name the
/// line; `line` is the number of the first.
Result<> for_each_row(std::string_view text, char separator, std::size_t line,
                      const std::function<Result<>(Cells, std::size_t line)>& visit);

/// With an apostrophe in front if it needs one, so that a spreadsheet reads it as text and never as
/// a formula, and `from_literal` gives it back whole.
std::string as_literal(std::string_view text);
/// Takes off that apostrophe, or else the spaces at either end.
std::string from_literal(std::string_view cell);

/// In quotation marks, if it needs them.
std::string to_cell(std::string text);

}  // namespace afterimage::csv
