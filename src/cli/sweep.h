#pragma once

#include "rulenav/eval/run.h"

namespace rulenav::cli {

/// Runs every shield at every level into `out`/runs, prints the table, and writes
/// `out`/report.html.
void sweep(const Benchmark& benchmark, RunOptions options, const fs::path& out, bool overwrite);

}  // namespace rulenav::cli
