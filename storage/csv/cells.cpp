#include "csv/cells.hpp"

#include <algorithm>
#include <vector>

#include <csv.h>
#include <fmt/format.h>

namespace afterimage::csv {
namespace {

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
  Cells row() const { return cells_; }

 private:
  static void on_cell(void* cell, std::size_t size, void* self) {
    static_cast<Parser*>(self)->cells_.emplace_back(
        std::string_view{static_cast<const char*>(cell), size});
  }
  static void on_row(int /*ending*/, void* self) { static_cast<Parser*>(self)->row_ended_ = true; }

  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool row_ended_ = false;
};

/// Apostrophes before the sign count too, so that adding one can always be undone.
bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of('\'');
  return start != std::string_view::npos && text.find_first_of("=+-@\t\r", start) == start;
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
    } else if (parser.has_row()) {
      read = visit(parser.row(), line);
    }
    if (!read) {
      return fail(read.error().code, fmt::format("line {}: {}", line, read.error().message));
    }
  }
  return {};
}

std::string to_cell(std::string_view text) {
  std::string plain = (looks_like_formula(text) ? "'" : "") + std::string{text};
  if (plain.find_first_of(",;\" \t\r\n") == std::string::npos) {
    return plain;
  }
  std::string quoted(2 * plain.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), plain.data(), plain.size()));
  return quoted;
}

std::string_view from_cell(std::string_view cell) {
  return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace afterimage::csv
