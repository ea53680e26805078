#include "rulenav/core/table.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "rulenav/core/text.h"

namespace rulenav {
namespace {

using Cells = std::vector<std::string>;
/// Where each of the layout's columns is in a row.
using Positions = std::vector<std::size_t>;
constexpr std::size_t kAbsent = SIZE_MAX;
constexpr std::size_t kMaxRowsAboveData = 10;
constexpr std::size_t kMaxLineBytes = 1U << 20U;
/// The comma comes after the others because it may be a decimal mark.
constexpr std::array kSeparators{'\t', ';', '|', ','};

/// Splits a row, which goes on over several lines if a quoted cell does.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) : separator_(separator) {}

  void add(std::string_view line) {
    if (in_quotes_) cells_.back() += '\n';
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char c = line[i];
      if (in_quotes_ && line.substr(i).starts_with("\"\"")) {
        cells_.back() += line[i++];
      } else if (c == '"' && (in_quotes_ || trimmed(cells_.back()).empty())) {
        // Within a cell, as in 24" disc, it is only a character.
        in_quotes_ = !in_quotes_;
      } else if (c != separator_ || in_quotes_) {
        cells_.back() += c;
      } else if (separator_ != ' ' || !cells_.back().empty()) {
        cells_.emplace_back();
      }
    }
  }

  bool in_quotes() const { return in_quotes_; }

  /// Leaves out empty cells at the end.
  Cells finish() && {
    for (std::string& cell : cells_) cell = std::string(trimmed(cell));
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    return std::move(cells_);
  }

 private:
  char separator_;
  Cells cells_{1};
  bool in_quotes_ = false;
};

/// Splits `line`, and takes from `rest` the lines that its quotes reach over.
Cells take_row(std::string_view line, std::string_view& rest, char separator, Source& source) {
  const Source start = source;
  RowSplitter splitter(separator);
  splitter.add(line);
  for (std::size_t bytes = 0; splitter.in_quotes(); ++source.line) {
    if (rest.empty() || bytes > kMaxLineBytes) start.fail("a quote is not closed", "Close it");
    line = take_line(rest);
    bytes += line.size() + 1;
    splitter.add(line);
  }
  return std::move(splitter).finish();
}

std::size_t fewest_columns(const TableLayout& layout) {
  return layout.columns.size() - layout.optional.size();
}

/// The first that gives every column a cell, since a note may hold another.
char separator_of(std::string_view line, const TableLayout& layout) {
  for (const std::size_t fewest : {std::max(fewest_columns(layout), 2UZ), 2UZ}) {
    for (const char separator : kSeparators) {
      if (cells_of(line, separator).size() >= fewest) return separator;
    }
  }
  const auto* trailing =
      std::ranges::find_if(kSeparators, [&](char each) { return trimmed(line).contains(each); });
  return trailing == kSeparators.end() ? ' ' : *trailing;
}

std::optional<std::size_t> position_of(const ColumnNames& names, const Cells& header) {
  const auto cell = std::ranges::find_if(
      header, [&](const std::string& text) { return std::ranges::contains(names, folded(text)); });
  if (cell == header.end()) return std::nullopt;
  return cell - header.begin();
}

/// Nothing unless these cells are a header that names every column that is needed.
std::optional<Positions> positions_in_header(const Cells& cells, const TableLayout& layout) {
  Positions positions;
  for (const ColumnNames& names : layout.columns) {
    const auto position = position_of(names, cells);
    if (!position && !std::ranges::contains(layout.optional, positions.size())) return std::nullopt;
    positions.push_back(position.value_or(kAbsent));
  }
  return positions;
}

/// With no header, a first row that is short by just the optional columns lacks them.
Positions usual_positions(const Cells& first_row, const TableLayout& layout) {
  const bool is_short = first_row.size() == fewest_columns(layout);
  Positions positions;
  for (std::size_t column = 0, next = 0; column < layout.columns.size(); ++column)
    positions.push_back(is_short && std::ranges::contains(layout.optional, column) ? kAbsent
                                                                                   : next++);
  return positions;
}

/// A title may hold a number or two, but not among a cell for every column.
bool is_title(const Cells& cells, char separator, const TableLayout& layout) {
  const auto data_cells = std::ranges::count_if(cells, layout.is_data);
  const bool tabular = separator != ' ' && cells.size() >= fewest_columns(layout);
  return tabular ? data_cells == 0 : 2 * data_cells < std::ssize(cells);
}

std::string column_list(const TableLayout& layout) {
  return joined(layout.columns | std::views::transform([](const auto& names) { return names[0]; }));
}

/// The columns keep their usual order, so the header must not name one of them elsewhere.
void pass_unfamiliar_header(const Source& source, const Cells& cells, const TableLayout& layout) {
  const Positions usual = usual_positions(cells, layout);
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const auto position = position_of(layout.columns[column], cells);
    if (position && position != usual[column]) {
      source.fail("the header has the columns in another order, and does not name them all",
                  "Name the columns " + column_list(layout));
    }
  }
  warn(formatted("{}:{}: {} is taken for a header, and the columns for {}.", source.file,
                 source.line, excerpt(joined(cells)), column_list(layout)));
}

[[noreturn]] void fail_columns(const Source& source, std::string_view line,
                               const TableLayout& layout) {
  source.fail(
      formatted("expected the columns {}, but found {}", column_list(layout), excerpt(line)),
      "Mend the row; if the file was cut short, copy it again");
}

/// Nothing if a cell that is needed is missing.
std::optional<Cells> cells_at(const Positions& positions, Cells cells, const TableLayout& layout) {
  Cells wanted;
  for (const std::size_t position : positions) {
    const bool present = position < cells.size();
    if (!present && !std::ranges::contains(layout.optional, wanted.size())) return std::nullopt;
    wanted.push_back(present ? std::move(cells[position]) : "");
  }
  return wanted;
}

}  // namespace

bool is_number(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return parse_number(text).has_value();
}

Cells cells_of(std::string_view line, char separator) {
  RowSplitter splitter(separator);
  splitter.add(line);
  return std::move(splitter).finish();
}

bool is_comment(std::string_view line, const Source& source) {
  if (!line.starts_with('#')) return false;
  const std::string_view cell = line.substr(0, line.find_first_of(" \t,;|"));
  const std::string_view rest = trimmed(line.substr(cell.size()));
  // Each language has its own names for these errors, in capitals.
  const bool is_error =
      cell.size() > 2 &&
      cell.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos &&
      (cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N/") || cell == "#NV" ||
       cell.find_first_not_of('#') == std::string_view::npos);
  // A comment goes on in words, after a space.
  const bool is_row =
      !rest.empty() && (line[cell.size()] != ' ' ||
                        (!cell.ends_with('#') && parse_number(rest.substr(0, rest.find(' ')))));
  if (is_error && is_row)
    source.fail(excerpt(cell) + " is a spreadsheet's error", "Mend that cell, or delete the row");
  return true;
}

double Row::number(std::size_t column) const {
  std::string cell = cells_[column];
  if (decimal_comma_) std::ranges::replace(cell, ',', '.');
  if (const auto value = parse_number(cell)) return *value;
  source_.fail(excerpt(cells_[column]) + " is not a number", "Write it like 12 or -73.99");
}

std::size_t for_each_row(const TextFile& file, const TableLayout& layout,
                         const std::function<void(const Row&)>& visit) {
  std::optional<Positions> positions;
  Source source{file.name};
  char separator = ',';
  std::size_t rows = 0;
  std::size_t rows_above = 0;
  // Without a header there may be one column more, as in VELMA's nodes.txt.
  std::size_t width = layout.columns.size() + 1;

  for (std::string_view rest = file.text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const Source start{file.name, ++source.line};
    if (line.size() > kMaxLineBytes) start.fail("the line is over 1 MiB", "Check the file's kind");
    const bool blank = line.find_first_not_of(" \t,;|\"") == std::string_view::npos;
    if (blank || is_comment(line, start)) continue;
    if (!positions) separator = separator_of(line, layout);
    Cells cells = take_row(line, rest, separator, source);

    if (positions && rows == 0 && std::ranges::none_of(cells, layout.is_data)) {
      if (++rows_above > kMaxRowsAboveData) fail_columns(start, line, layout);
      warn(formatted("{}:{}: {} is taken for a row of units.", file.name, start.line,
                     excerpt(line)));
      continue;
    }
    if (!positions) {
      positions = positions_in_header(cells, layout);
      if (positions || is_title(cells, separator, layout)) {
        if (!positions && separator != ' ' && cells.size() >= fewest_columns(layout))
          pass_unfamiliar_header(start, cells, layout);
        width = std::max(layout.columns.size() + 1, cells.size());
        if (++rows_above > kMaxRowsAboveData) fail_columns(start, line, layout);
        continue;
      }
      positions = usual_positions(cells, layout);
    }

    // Surplus cells would shift the columns unseen, as decimal commas between commas do.
    auto wanted =
        cells.size() <= width ? cells_at(*positions, std::move(cells), layout) : std::nullopt;
    if (!wanted) fail_columns(start, line, layout);
    visit(Row(start, *std::move(wanted), separator != ','));
    ++rows;
  }
  return rows;
}

}  // namespace rulenav
