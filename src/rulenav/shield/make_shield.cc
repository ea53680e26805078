#include "rulenav/shield/make_shield.h"

#include "rulenav/shield/explore.h"
#include "rulenav/shield/mapped.h"

namespace rulenav {

std::unique_ptr<Planner> planner_for(const ShieldOptions& options, const Graph* graph,
                                     NodeId start) {
  switch (options.kind) {
    case ShieldKind::kOff:
      return nullptr;
    case ShieldKind::kStop:
    case ShieldKind::kVeto:
      return std::make_unique<StopPlanner>();
    case ShieldKind::kGreedy:
      return std::make_unique<GreedyPlanner>(options.greedy, options.loop_similarity);
    case ShieldKind::kExplore:
      return explore_planner(options.closures);
    case ShieldKind::kMapped:
      if (graph == nullptr || !start)
        throw Error("the mapped shield has no map", "Give it the graph, and its start there");
      return std::make_unique<MappedPlanner>(*graph, start, options.closures, options.known_rules);
  }
  std::unreachable();
}

std::unique_ptr<Shield> make_shield(const ShieldOptions& options, const Graph* graph,
                                    NodeId start) {
  auto planner = planner_for(options, graph, start);
  if (!planner) return nullptr;
  return std::make_unique<Shield>(std::move(planner), options.max_detour_moves, options.u_turns);
}

}  // namespace rulenav
