#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/eval/summary.h"

namespace rulenav {

/// Notes in a shard's folder where its benchmark lies, so that merging need not be told.
void note_benchmark(const fs::path& run, const fs::path& benchmark);

/// Joins all the shards of one run into `out`, with the very bytes of an unsharded run. A folder
/// that is no run stands for the shards in it. `benchmark` may be empty, for the one they noted.
Summary merge_runs(std::span<const fs::path> folders, fs::path benchmark, const fs::path& out,
                   bool overwrite = false);

}  // namespace rulenav
