#pragma once

#include "rulenav/report/run_results.h"

namespace rulenav {

enum class TableFormat : std::uint8_t { kMarkdown, kCsv, kLatex };
constexpr Names<3> names_of(TableFormat) { return {"markdown", "csv", "latex"}; }

/// The paper's table: a row for each level, agent and shield, with intervals. It says what the runs
/// were given, and how else they differ. CSV has every metric, unrounded.
std::string table_text(std::span<const RunResults> runs, TableFormat format);

}  // namespace rulenav
