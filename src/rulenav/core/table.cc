#include "rulenav/core/table.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <optional>
#include <ranges>

#include "rulenav/core/text.h"

namespace rulenav {
namespace {

using Cells = std::vector<std::string>;
constexpr std::size_t kMaxRowsAboveData = 10;
constexpr std::size_t kMaxLineBytes = 1U << 20U;

/// Leaves out empty cells at the end.
Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool in_quotes = false;
  for (const char c : line) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (c != separator || in_quotes) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// The comma comes after the others because it may be a decimal mark.
char separator_of(std::string_view line) {
  for (const char separator : {'\t', ';', '|', ','}) {
    if (trimmed(line).contains(separator)) return separator;
  }
  return ' ';
}

std::optional<std::size_t> position_of(const ColumnNames& names, const Cells& header) {
  const auto cell = std::ranges::find_if(
      header, [&](const std::string& text) { return std::ranges::contains(names, folded(text)); });
  if (cell == header.end()) return std::nullopt;
  return cell - header.begin();
}

/// Where each column is, if these cells are a header that names them all.
std::optional<std::vector<std::size_t>> positions_in_header(const Cells& cells,
                                                            const TableLayout& layout) {
  std::vector<std::size_t> positions;
  for (const ColumnNames& names : layout.columns) {
    const auto position = position_of(names, cells);
    if (!position) return std::nullopt;
    positions.push_back(*position);
  }
  return positions;
}

/// A title may hold a number or two, but not among a cell for every column.
bool is_title(const Cells& cells, char separator, const TableLayout& layout) {
  const auto data_cells = std::ranges::count_if(cells, layout.is_data);
  const bool tabular = separator != ' ' && cells.size() >= layout.columns.size();
  return tabular ? data_cells == 0 : 2 * data_cells < std::ssize(cells);
}

std::string column_list(const TableLayout& layout) {
  return joined(layout.columns | std::views::transform([](const auto& names) { return names[0]; }));
}

/// The columns keep their usual order, so the header must not name one of them elsewhere.
void pass_unfamiliar_header(const Source& source, const Cells& cells, const TableLayout& layout) {
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const auto position = position_of(layout.columns[column], cells);
    if (position && position != column) {
      source.fail("the header has the columns in another order, and does not name them all",
                  "Name the columns " + column_list(layout));
    }
  }
  warn(std::format("{}:{}: {} is taken for a header, and the columns for {}.", source.file,
                   source.line, excerpt(joined(cells)), column_list(layout)));
}

[[noreturn]] void fail_columns(const Source& source, std::string_view line,
                               const TableLayout& layout) {
  source.fail(
      std::format("expected the columns {}, but found {}", column_list(layout), excerpt(line)),
      "Mend the row; if the file was cut short, copy it again");
}

}  // namespace

double Row::number(std::size_t column) const {
  std::string cell = cells_[column];
  if (decimal_comma_) std::ranges::replace(cell, ',', '.');
  if (const auto value = parse_number(cell)) return *value;
  source_.fail(excerpt(cells_[column]) + " is not a number", "Write it like 12 or -73.99");
}

std::size_t for_each_row(const TextFile& file, const TableLayout& layout,
                         const std::function<void(const Row&)>& visit) {
  std::vector<std::size_t> positions(layout.columns.size());
  std::ranges::iota(positions, 0);
  Source source{file.name};
  char separator = ',';
  std::size_t rows = 0;
  std::size_t rows_above = 0;
  // Without a header there may be one column more, as in VELMA's nodes.txt.
  std::size_t width = positions.size() + 1;

  for (const std::string_view line : lines_of(file.text)) {
    ++source.line;
    if (line.size() > kMaxLineBytes) source.fail("the line is over 1 MiB", "Check the file's kind");
    const bool blank = line.find_first_not_of(" \t,;|\"") == std::string_view::npos;
    if (blank || line.starts_with('#')) continue;
    if (rows == 0) separator = separator_of(line);
    Cells cells = split(line, separator);

    if (rows == 0) {
      const auto header = positions_in_header(cells, layout);
      if (header) positions = *header;
      if (header || is_title(cells, separator, layout)) {
        if (!header && separator != ' ' && cells.size() >= positions.size()) {
          pass_unfamiliar_header(source, cells, layout);
        }
        width = std::max(positions.size() + 1, cells.size());
        if (++rows_above > kMaxRowsAboveData) fail_columns(source, line, layout);
        continue;
      }
    }

    // Surplus cells would shift the columns unseen, as decimal commas between commas do.
    if (cells.size() <= std::ranges::max(positions) || cells.size() > width) {
      fail_columns(source, line, layout);
    }
    Cells wanted;
    wanted.reserve(positions.size());
    for (const std::size_t position : positions) wanted.push_back(std::move(cells[position]));
    visit(Row(source, std::move(wanted), separator != ','));
    ++rows;
  }
  return rows;
}

}  // namespace rulenav
