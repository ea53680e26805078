// What a run records of the benchmark that it was measured on.

#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/core/json.h"

namespace rulenav {

inline constexpr std::string_view kOracleLabel = "oracle sight";
inline constexpr std::string_view kDetectionsLabel = "detections simulated from the true signs";

/// The "benchmark" of a run's summary.json. It names any suite, and how a run of so many episodes
/// with these stored `options` departs from that, besides in the ways that the caller `knows`.
Json benchmark_json(const Benchmark& benchmark, const Json& options, std::size_t episodes,
                    std::vector<std::string> knows = {});

/// A label with their count, if `inject` left out some of the level's signs, and so their rules.
std::vector<std::string> labels_of_level(const Benchmark& benchmark, int level);

/// Whether a shield or the policy used the sight that a stored summary names.
bool used_sight(const JsonValue& summary);

/// Those of a stored summary. Older runs were labelled with a sight that nothing used.
std::vector<std::string> stored_labels(const JsonValue& summary);

}  // namespace rulenav
