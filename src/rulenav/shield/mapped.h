#pragma once

#include <map>
#include <vector>

#include "rulenav/mapping/street_memory.h"
#include "rulenav/rules/move_mask.h"
#include "rulenav/shield/planner.h"

namespace rulenav {

/// The one planner that is also given the street graph and its start on it. It takes the shortest
/// way that the signs seen so far allow, and any `map_rules`, and plans again when they change.
/// Observations must list exits in the graph's order. Graph and rules must outlive it.
class MappedPlanner final : public Planner {
 public:
  MappedPlanner(const Graph& graph, NodeId start, Closures closures = Closures::kLink,
                const MoveMask* map_rules = nullptr)
      : graph_(&graph),
        closures_(closures),
        map_rules_(map_rules),
        certain_(map_rules != nullptr ? *map_rules_ : MoveMask(graph)),
        node_(start) {}

  void observe(const Situation& situation) override;
  void revise(const Situation& situation) override;
  void begin(ExitIndex blocked) override;
  DetourStep next() override;
  ExitSet forbidden_by_map(const Situation& situation) const override;

 private:
  /// Which of the sight's beliefs to keep clear of.
  enum class Heed : std::uint8_t { kDoubts, kRefusals, kCheckedRefusals };

  /// The node of the situation that follows the latest, and the link by which it comes there.
  std::pair<NodeId, LinkId> arrival_of(const Situation& situation) const;
  /// Returns the exits of this place that are banned so.
  ExitSet note_bans_across(const Sighting& sighting);
  MoveMask mask_for(Heed heed) const;
  /// False if no way is known. An empty plan means that this is the target.
  bool plan(Heed heed);

  const Graph* graph_;
  Closures closures_;
  const MoveMask* map_rules_;
  MoveMask certain_;
  std::shared_ptr<const StreetMemory> streets_;  ///< The sight's, which hold its beliefs.
  std::size_t generation_ = 0;                   ///< Theirs, when `places_` was filled.
  std::map<NodeId, MapPlace> places_;
  NodeId node_;
  LinkId arrival_;
  LinkId entry_;  ///< The latest link that lay outside every intersection.
  Trail trail_;
  LinkId blocked_;
  /// Where the forbidden move led, then the rest of that street, for when it is shut at both ends.
  std::vector<NodeId> targets_;
  std::vector<LinkId> plan_;  ///< The next link last.
  bool has_stepped_ = false;  ///< From this place, so that `plan_` goes on from the next.
};

}  // namespace rulenav
