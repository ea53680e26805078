#pragma once

#include "rulenav/report/run_results.h"

namespace rulenav {

/// `tables`: the runs that differ only in level and shield, with their table's exports.
/// `comparisons`: by two runs' indices, the lower first, a row of figures for each metric.
nlohmann::json page_statistics(std::span<const RunResults> runs);

}  // namespace rulenav
