// Named, frozen benchmarks. Their rules and signs are stored in suites/, so no later code changes
// them. Others' streets, instructions and landmarks are not stored, and are known by checksums.

#pragma once

#include "rulenav/benchmark/benchmark.h"

namespace rulenav {

struct Suite {
  /// As "town-v1". A suite of several benchmarks has an entry for each, as "cities-v1/monaco".
  std::string name;
  std::string summary;
  std::string data_set;  ///< Whose graph, dev episodes and landmarks it has, if any.
  std::string extract;   ///< Or the map of its streets, as OWNER/REPOSITORY/COMMIT/PATH.
  Json settings;         ///< Of a run, named as in its summary.
  int pictures_version = 0;
  std::vector<std::string> mini;  ///< The ids of the episodes of its small subset.
  Json checksums;                 ///< As from `checksums_of`, and that of the "mini" episodes.

  std::string_view family() const { return std::string_view(name).substr(0, name.find('/')); }
};

std::span<const Suite> all_suites();
const Suite* find_suite(std::string_view name);

/// By part: "streets", "episodes", "landmarks", "catalogue", "world", and each "level-N". With a
/// level, the other levels are left out.
Json checksums_of(const Benchmark& benchmark, std::optional<int> level = {});

/// `given` has the parts that the suite does not store. Refuses any that is not the suite's.
Benchmark thaw(const Suite& suite, const std::optional<Benchmark>& given, bool mini);

/// What `thaw` reads, before it is compressed: a benchmark's files by name, with each node as its
/// index. `given` names the files to leave out.
Json freeze(const Benchmark& benchmark, std::span<const std::string> given);

}  // namespace rulenav
