#include "csv/cells.hpp"

#include <algorithm>
#include <vector>

#include <boost/algorithm/string/trim.hpp>
#include <csv.h>
#include <fmt/format.h>

namespace afterimage::csv {
namespace {

/// As many as a spreadsheet has. A cell takes far more memory than its separator.
constexpr std::size_t max_cells = 16'384;

/// libcsv's parser, which gathers cells until it has a row.
class Parser {
 public:
  explicit Parser(char separator) {
    csv_init(&parser_, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  /// False if the quotes are wrong. An empty line is the end of the text.
  bool feed(std::string_view line) {
    if (row_ended_) {
      cells_.clear();
      row_ended_ = false;
    }
    return line.empty() ? csv_fini(&parser_, on_cell, on_row, this) == 0
                        : csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) ==
                              line.size();
  }

  bool has_row() const { return row_ended_ && !std::ranges::all_of(cells_, &std::string::empty); }
  /// Whether a row has had something in a cell past the last that is kept.
  bool too_wide() const { return too_wide_; }
  Cells row() const { return cells_; }

 private:
  static void on_cell(void* cell, std::size_t size, void* self) {
    Parser& parser = *static_cast<Parser*>(self);
    if (parser.cells_.size() < max_cells) {
      parser.cells_.emplace_back(std::string_view{static_cast<const char*>(cell), size});
    } else if (size > 0) {
      parser.too_wide_ = true;
    }
  }
  static void on_row(int /*ending*/, void* self) { static_cast<Parser*>(self)->row_ended_ = true; }

  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool row_ended_ = false;
  bool too_wide_ = false;
};

/// Whether a spreadsheet would run it, or import would trim it. Apostrophes in front are passed
/// over, so that adding one can always be undone.
bool needs_apostrophe(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  const auto is_space = boost::is_space();
  return !text.empty() &&
         (text.find_first_of("=+-@") == 0 || is_space(text.front()) || is_space(text.back()));
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto ending = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; });
  const auto length = static_cast<std::size_t>(ending - text.begin());
  const std::string_view line = text.substr(0, length + (text.substr(length, 2) == "\r\n" ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

Result<> for_each_row(std::string_view text, char separator, std::size_t line,
                      const std::function<Result<>(Cells, std::size_t line)>& visit) {
  Parser parser{separator};
  for (bool more = true; more; line += text.empty() ? 0U : 1U) {
    more = !text.empty();
    Result<> read;
    if (!parser.feed(take_line(text))) {
      read = fail(Errc::invalid, "a quotation mark is out of place, or is never closed");
    } else if (parser.too_wide()) {
      read = fail(Errc::limit, fmt::format("it has more than {} cells", max_cells));
    } else if (parser.has_row()) {
      read = visit(parser.row(), line);
    }
    if (!read) {
      return fail(read.error().code, fmt::format("line {}: {}", line, read.error().message));
    }
  }
  return {};
}

std::string as_literal(std::string_view text) {
  return (needs_apostrophe(text) ? "'" : "") + std::string{text};
}

std::string from_literal(std::string_view cell) {
  const std::string text = boost::trim_left_copy(std::string{cell});
  return text.starts_with('\'') && needs_apostrophe(text) ? text.substr(1)
                                                          : boost::trim_right_copy(text);
}

std::string to_cell(std::string text) {
  if (text.find_first_of(",;\" \t\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted(2 * text.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
  return quoted;
}

}  // namespace afterimage::csv
