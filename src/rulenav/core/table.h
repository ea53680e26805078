#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rulenav/core/error.h"
#include "rulenav/core/files.h"

namespace rulenav {

/// The names that a header may give one column. Messages use the first.
using ColumnNames = std::vector<std::string_view>;

/// One row of a table, its cells in the order of the columns asked for.
class Row {
 public:
  Row(Source source, std::vector<std::string> cells, bool decimal_comma)
      : source_(std::move(source)), cells_(std::move(cells)), decimal_comma_(decimal_comma) {}

  const Source& source() const { return source_; }
  const std::string& text(std::size_t column) const { return cells_[column]; }
  double number(std::size_t column) const;

 private:
  Source source_;
  std::vector<std::string> cells_;
  bool decimal_comma_;
};

struct TableLayout {
  std::vector<ColumnNames> columns;
  /// Tells a cell of data from a title or an unfamiliar header, at the top of the file.
  std::function<bool(std::string_view cell)> is_data;
  /// Indices of the columns that a table may lack. Their cells are then empty.
  std::vector<std::size_t> optional;
};

/// With a decimal point or comma.
bool is_number(std::string_view cell);
/// Trimmed and unquoted, and without empty ones at the end.
std::vector<std::string> cells_of(std::string_view line, char separator);

/// Whether the line begins with #. Refuses a row that does so only because its first cell is a
/// spreadsheet's error, such as #DIV/0! or #N/A.
bool is_comment(std::string_view line, const Source& source);

/// Reads delimited text as people save it: any of , ; | tab or spaces between cells, quotes, blank
/// rows, # comments, a title, and an optional header, which fixes the separator and may reorder the
/// columns.
/// Returns the number of rows visited.
std::size_t for_each_row(const TextFile& file, const TableLayout& layout,
                         const std::function<void(const Row&)>& visit);

}  // namespace rulenav
