#pragma once

#include "rulenav/eval/run.h"

namespace rulenav::cli {

/// Runs every shield at every level into `out`/runs, prints the table, and writes
/// `out`/report.html, with the pictures of the benchmark in `folder` if it has any.
void sweep(const Benchmark& benchmark, const fs::path& folder, RunOptions options,
           const fs::path& out, bool overwrite, const SightMaker& make_sight = {});

}  // namespace rulenav::cli
