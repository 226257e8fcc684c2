#include "csv/trace.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include "csv/cells.hpp"
#include "limits.hpp"
#include "offline_uuid.hpp"

namespace afterimage::csv {
namespace {

enum Column { tick, actor, x, y, z, yaw, pitch, on_ground, sprinting, health, action, kind };

constexpr auto column_names =
    std::to_array<std::string_view>({"tick", "actor", "x", "y", "z", "yaw", "pitch", "on_ground",
                                     "sprinting", "health", "action", "kind"});
constexpr std::size_t required_columns = 5;
constexpr std::size_t max_lines_above_header = 1000;

std::string folded(std::string_view text) {
  return boost::to_lower_copy(boost::trim_copy(std::string{text}));
}

struct Heading {
  char separator = ',';
  std::size_t line = 0;
  std::size_t width = 0;
  std::array<std::optional<std::size_t>, column_names.size()> places;
  std::vector<std::string> unknown;
  std::optional<std::string> repeated;

  bool complete() const {
    return std::ranges::all_of(std::span{places}.first(required_columns),
                               [](const auto& place) { return place.has_value(); });
  }
};

Heading read_heading(std::string_view line, char separator) {
  Heading heading{separator};
  // A line that does not parse has no cells, and so is not the header.
  std::ignore = for_each_row(line, separator, 0, [&](Cells cells, std::size_t /*line*/) {
    for (const std::string& cell : cells) {
      std::string name = folded(cell);
      std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
      const auto column =
          static_cast<std::size_t>(std::ranges::find(column_names, name) - column_names.begin());
      if (column < column_names.size()) {
        if (std::exchange(heading.places[column], heading.width)) {
          heading.repeated = name;
        }
      } else if (!name.empty()) {
        heading.unknown.push_back(cell);
      }
      ++heading.width;
    }
    return Result<>{};
  });
  return heading;
}

/// Takes the header, and all above it, off `text`.
Result<Heading> take_heading(std::string_view& text) {
  if (text.find('\0') != std::string_view::npos) {
    return fail(Errc::invalid, "it is not UTF-8 text (UTF-16, perhaps); save it as \"CSV UTF-8\"");
  }
  if (text.starts_with("\xEF\xBB\xBF")) {
    text.remove_prefix(3);
  }
  for (std::size_t number = 1; number <= max_lines_above_header && !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    for (const char separator : {',', ';', '\t', '|'}) {
      if (Heading heading = read_heading(line, separator); heading.complete()) {
        if (heading.repeated) {
          return fail(Errc::invalid,
                      fmt::format("line {}: two columns are named {}", number, *heading.repeated));
        }
        heading.line = number;
        return heading;
      }
    }
  }
  return fail(Errc::invalid, "no row names all of the columns tick, actor, x, y and z");
}

/// Whether a number such as `1,250` could be a thousand and more.
bool may_be_thousands(std::string_view number, char mark) {
  number.remove_prefix(number.starts_with('-') ? 1 : 0);
  const std::size_t place = number.find(mark);
  return place >= 1 && place <= 3 && number.size() == place + 4 && number.front() != '0';
}

/// Reads rows into a trace. Within a row the first fault sticks, as in `ByteReader`.
class RowReader {
 public:
  explicit RowReader(Heading heading) : heading_{std::move(heading)} {}

  Result<> read(Cells cells, std::size_t line) {
    cells_ = cells;
    const auto is_filled = [](const std::string& text) { return !text.empty(); };
    if (std::ranges::any_of(cells.subspan(std::min(cells.size(), heading_.width)), is_filled)) {
      return fail(Errc::invalid, fmt::format("it has {} cells, and the header has {}", cells.size(),
                                             heading_.width));
    }

    Trace::Row row{.tick = read_tick(), .actor = read_actor(), .line = line};
    row.sample = {.position = {number(x), number(y), number(z)},
                  .yaw = static_cast<float>(number(yaw, 0)),
                  .pitch = static_cast<float>(number(pitch, 0)),
                  .flags = {.sprinting = flag(sprinting), .on_ground = flag(on_ground)},
                  .health = static_cast<float>(number(health, 20))};
    read_action(row);
    if (fault_) {
      return fail(Errc::invalid, *fault_);
    }
    trace_.rows.push_back(row);
    return {};
  }

  Result<Trace> finish() && {
    if (trace_.rows.empty()) {
      return fail(Errc::invalid, "there are no rows under the header");
    }
    if (doubt_ && !sure_of_comma_) {
      return fail(Errc::invalid, *doubt_);
    }
    for (const Trace::Row& row : trace_.rows) {
      if (row.hits && trace_.actors[*row.hits].kind.empty()) {
        return fail(Errc::invalid, fmt::format("line {}: the hit is on \"{}\", who has no rows",
                                               row.line, trace_.actors[*row.hits].name));
      }
    }

    const auto key = [](const Trace::Row& row) { return std::tie(row.tick, row.actor); };
    std::ranges::stable_sort(trace_.rows, {}, key);
    if (const auto twin = std::ranges::adjacent_find(trace_.rows, {}, key);
        twin != trace_.rows.end()) {
      return fail(Errc::invalid, fmt::format("lines {} and {} are both for \"{}\" at tick {}",
                                             twin->line, std::next(twin)->line,
                                             trace_.actors[twin->actor].name, twin->tick.count));
    }
    trace_.unknown_columns = heading_.unknown;
    return std::move(trace_);
  }

 private:
  std::string_view cell(Column column) const {
    const std::size_t place = heading_.places[column].value_or(cells_.size());
    return place < cells_.size() ? cells_[place] : std::string_view{};
  }

  std::string complaint(Column column, std::string_view why) const {
    return fmt::format("{} is \"{}\", which {}", column_names[column], cell(column).substr(0, 40),
                       why);
  }

  void reject(Column column, std::string_view why) {
    if (!fault_) {
      fault_ = cell(column).empty() ? fmt::format("{} is missing", column_names[column])
                                    : complaint(column, why);
    }
  }

  /// A comma is a decimal mark, in a file that shows it to be one and has no decimal points.
  void note_decimal_mark(Column column, std::string_view digits) {
    if (digits.find('.') != std::string_view::npos) {
      seen_point_ = true;
    }
    if (digits.find(',') != std::string_view::npos) {
      sure_of_comma_ = sure_of_comma_ || !may_be_thousands(digits, ',');
      if (!doubt_) {
        doubt_ =
            complaint(column, "may have a decimal comma or a thousands separator; use a point");
      }
    }
    if (seen_point_ && doubt_) {
      reject(column,
             "mixes points and commas with this file's other numbers; "
             "save it without thousands separators");
    }
  }

  double number(Column column, std::optional<double> otherwise = {}) {
    std::string digits = boost::trim_copy(std::string{cell(column)});
    if (digits.empty() && otherwise) {
      return *otherwise;
    }
    boost::replace_all(digits, "\u2212", "-");  // The minus sign of Nordic locales.
    note_decimal_mark(column, digits);
    std::ranges::replace(digits, ',', '.');

    double value = 0;
    const char* end = digits.data() + digits.size();
    const bool has_plus = digits.starts_with('+') && !digits.starts_with("+-");
    const auto read = std::from_chars(digits.data() + (has_plus ? 1 : 0), end, value);
    const auto most = static_cast<double>(column == tick ? max_tick : max_coordinate);
    if (read.ec != std::errc{} || read.ptr != end || std::isnan(value)) {
      reject(column, "is not a number");
    } else if (std::abs(value) > most) {
      reject(column, fmt::format("is further from 0 than {:.0f}", most));
    }
    return fault_ ? 0 : value;
  }

  Tick read_tick() {
    // As a double, a tick that is just past the limit would be rounded back to it.
    const std::string_view digits = cell(tick);
    Tick exact;
    std::from_chars(digits.begin(), digits.end(), exact.count);
    if (!in_range(exact)) {
      reject(tick, fmt::format("is further from 0 than {}", max_tick));
    }
    if (may_be_thousands(cell(tick), ',') || may_be_thousands(cell(tick), '.')) {
      reject(tick, "may have a thousands separator; write it as digits alone");
    }
    const double value = number(tick);
    if (value != std::floor(value)) {
      reject(tick, "is not a whole number");
    }
    return {static_cast<std::int64_t>(value)};
  }

  bool flag(Column column) {
    const std::string word = folded(cell(column));
    if (word == "true" || word == "yes" || word == "false" || word == "no") {
      return word == "true" || word == "yes";
    }
    const double value = number(column, 0);
    if (value != 0 && value != 1) {
      reject(column, "is neither 0 nor 1");
    }
    return value == 1;
  }

  /// An actor that has only been hit so far has no kind.
  std::size_t index_of(Column column, const std::string& name) {
    const auto [entry, is_new] = indices_.try_emplace(name, trace_.actors.size());
    if (is_new) {
      if (name.empty() || name.size() > max_name_size) {
        reject(column, "has no name, or one of more than 1024 bytes");
      } else if (boost::locale::conv::utf_to_utf<char>(name) != name) {
        fault_ = "a name is not UTF-8 text; save the file as \"CSV UTF-8\"";
      }
      trace_.actors.push_back({.uuid = offline_uuid(name), .kind = {}, .name = name});
    }
    return entry->second;
  }

  std::size_t read_actor() {
    const std::size_t index = index_of(actor, from_literal(cell(actor)));
    std::string named = boost::to_lower_copy(from_literal(cell(kind)));
    if (named.find(':') == std::string::npos) {
      named = "minecraft:" + (named.empty() ? "player" : named);
    }
    std::string& known = trace_.actors[index].kind;
    if (known.empty()) {
      known = named;
    } else if (known != named && !cell(kind).empty()) {
      reject(kind, fmt::format("is not the {} that this actor was before", known));
    }
    if (named.size() > max_name_size) {
      reject(kind, "is longer than 1024 bytes");
    }
    return index;
  }

  void read_action(Trace::Row& row) {
    const std::string_view text = cell(action);
    const std::size_t colon = text.find(':');
    const std::string verb = folded(text.substr(0, colon));
    row.swings = !verb.empty();
    if (verb == "hit" && colon != std::string_view::npos) {
      row.hits = index_of(action, from_literal(text.substr(colon + 1)));
    } else if (colon != std::string_view::npos || (row.swings && verb != "swing")) {
      reject(action, "is neither swing nor hit:NAME");
    }
  }

  Heading heading_;
  Trace trace_;
  std::unordered_map<std::string, std::size_t> indices_;
  Cells cells_;
  std::optional<std::string> fault_;

  bool seen_point_ = false;
  bool sure_of_comma_ = false;
  std::optional<std::string> doubt_;  // About the first number with a comma.
};

}  // namespace

Result<Trace> read_trace(std::string_view text, const Progress& progress) {
  return take_heading(text).and_then([&](const Heading& heading) {
    RowReader reader{heading};
    const auto lines = static_cast<double>(std::ranges::count(text, '\n') + 1);
    const auto read = [&](Cells cells, std::size_t line) {
      if (progress && line % 4096 == 0) {
        progress(std::min(static_cast<double>(line) / lines, 1.0));
      }
      return reader.read(cells, line);
    };
    return for_each_row(text, heading.separator, heading.line + 1, read).and_then([&] {
      return std::move(reader).finish();
    });
  });
}

}  // namespace afterimage::csv
