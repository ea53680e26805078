#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "rulenav/benchmark/levels.h"
#include "rulenav/rules/rules.h"
#include "rulenav/sim/episode.h"
#include "rulenav/streets/poi.h"

namespace rulenav {

inline constexpr std::string_view kOsmOrigin = "openstreetmap";
/// In a benchmark's folder: what became of each of the map's rules.
inline constexpr std::string_view kOsmAccountFile = "osm.json";

/// Streets, episodes, and the signs of each level.
struct Benchmark {
  Graph graph;
  std::vector<Episode> episodes;
  Catalogue catalogue = Catalogue::built_in();
  Traveller traveller = Traveller::kCar;
  /// Level 0 is always there, and has no signs.
  std::map<int, std::vector<Sign>> levels{{0, {}}};

  /// How the levels came about: "built", "manifests" or kOsmOrigin.
  std::string origin = "built";
  std::uint64_t seed = 0;
  std::size_t betweenness_samples = 0;
  Mix mix = Mix::kPaper;
  UTurns u_turns = UTurns::kAnywhere;
  Siting siting = Siting::kFixed;
  TrafficSide traffic_side = TrafficSide::kRight;
  std::vector<Poi> pois;  ///< OpenStreetMap's, and so they bring its credit.
  /// Those of a map's rules that Level 1 lacks, link by link. Nothing scores them; `route` obeys
  /// them.
  std::vector<Regulation> unsigned_rules;
  fs::path folder;    ///< From which it was read, if it was.
  std::string suite;  ///< As which it was written, if any. It may have been edited since.

  Rules rules(int level) const;
  /// What its outputs must say of its data. Often nothing.
  std::string_view credit() const {
    return origin == kOsmOrigin || !pois.empty() ? kOsmCredit : "";
  }
};

/// None at the fixed stand. The benchmark must outlive it.
std::optional<Signage> signage_of(const Benchmark& benchmark);

/// Fills Levels 1 to 4 by the benchmark's own traveller, seed, samples, mix, U-turns and siting.
/// The signs are at the fixed stand, until `site_signs` moves them.
void add_built_levels(Benchmark& benchmark, const Progress& progress = {});

/// Fills levels from the authors' manifests: files, or folders that hold them. A file named like
/// insert_task3_dataset.json is Level 3; others take their place in the list.
void add_manifest_levels(Benchmark& benchmark, std::span<const fs::path> manifests);

}  // namespace rulenav
