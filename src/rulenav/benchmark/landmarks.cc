#include "rulenav/benchmark/landmarks.h"

#include "rulenav/osm/osmium.h"
#include "rulenav/sim/landmark_plan.h"

namespace rulenav::osm {

std::vector<Poi> read_pois_for(const Graph& graph, const fs::path& file) {
  constexpr Names<8> kOfMaps{".pbf", ".osm", ".gz", ".bz2", ".xml", ".o5m", ".opl", ".json"};
  const std::vector<Poi> pois = std::ranges::contains(kOfMaps, folded(file.extension().string()))
                                    ? read_extract(file).pois()
                                    : read_pois(read_text(file));
  if (LandmarkPlan(graph, pois).placed() == 0) {
    Source{file}.fail("it has no place by a street of the graph",
                      "Give those of the same city, each latitude before its longitude");
  }
  return pois;
}

}  // namespace rulenav::osm
