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

/// A cell that a spreadsheet reads as this text, and never as a formula.
std::string to_cell(std::string_view text);
/// Undoes what `to_cell` did beyond quoting.
std::string_view from_cell(std::string_view cell);

}  // namespace afterimage::csv
