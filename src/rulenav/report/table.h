#pragma once

#include "rulenav/report/run_results.h"

namespace rulenav {

enum class TableFormat : std::uint8_t { kMarkdown, kCsv, kLatex };
constexpr Names<3> names_of(TableFormat) { return {"markdown", "csv", "latex"}; }

/// What a table's cells hold: the paper's metrics, or the rules broken of each kind. CSV has both.
enum class Figures : std::uint8_t { kMetrics, kByRule };

/// The paper's table: a row for each level, agent and shield, with intervals. It says what the runs
/// were measured on and given, and how else they differ. Runs that are not comparable get tables of
/// their own, which CSV numbers in a column. CSV has every metric, unrounded.
std::string table_text(std::span<const RunResults> runs, TableFormat format,
                       Figures figures = Figures::kMetrics);

}  // namespace rulenav
